-- What tells that a writer has paused, or has completed a file since it was read.
alter table ledger_file add column if not exists ending varchar(20);
alter table ledger_file add column if not exists zero_bytes bigint default 0 not null;
alter table ledger_file add column if not exists follows_pause boolean default false not null;
alter table ledger_file add column if not exists action_left_alone boolean default false not null;
alter table ledger_file add column if not exists original varchar;
alter table ledger_file add column if not exists original_stamp varchar;
alter table ledger_file add column if not exists row_digest varchar(64);

-- The columns that a file's load kept as text. Null where 0.1.0 loaded it, which did not check values against detected types.
alter table ledger_file add column if not exists kept_as_text varchar;

-- The columns that were read for a number column of a table, each with its type.
alter table ledger_file add column if not exists target_types varchar;

-- What a run stands still for.
alter table run add column if not exists waits_for varchar;
alter table run add column if not exists waiting_since bigint;

-- Work that needs more than SQL, which the next start does. 'secrets' is for server.ClearSecrets.
create table if not exists upgrade_step (
    name varchar(40) primary key
);
insert into upgrade_step (name)
select 'secrets'
where exists (select 1 from document_version where kind = 'CONNECTION') and not exists (select 1 from upgrade_step);
