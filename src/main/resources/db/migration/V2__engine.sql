-- Files: why one is held or skipped, its place in the feed's order, and the records of the other inputs that read it.
alter table ledger_file add column cause varchar(20);
alter table ledger_file add column order_nanos bigint;
alter table ledger_file add column unit varchar default '' not null;
alter table ledger_file alter column waiver set data type varchar;

-- A grown file that was loaded whole stands by itself, and is no part of the file that it grew from.
update ledger_file set grew_from = null
    where grew_from is not null and state = 'LOADED' and rows_loaded > last_line - after_line;
-- A refused or held file that a later one of its name had taken the place of needed nobody any more.
update ledger_file set state = 'SKIPPED', cause = 'REPLACED', blocking = false,
        reason = 'Replaced by a later file of this name. ' || coalesce(reason, '')
    where state in ('REFUSED', 'HELD') and (state = 'REFUSED' or location is null) and exists (
        select 1 from ledger_file later
        where later.name = ledger_file.name and later.seen_at > ledger_file.seen_at and later.state = 'LOADED'
            and later.project = ledger_file.project and later.operator = ledger_file.operator);
update ledger_file set cause = 'GREW' where state = 'HELD' and grew_from is not null;
update ledger_file set cause = 'BEFORE_BOOKMARK' where state = 'SKIPPED' and reason = 'Not later than the bookmark.';
update ledger_file set waiver = '' where waiver = 'NONE';
update ledger_file set waiver = 'ASKED' where waiver = 'NEW_ROWS';
update ledger_file set waiver = 'ASKED,' || waiver where waiver in ('ANYWAY', 'GOOD_ROWS');
alter table ledger_file drop column after_line;

-- Loads: the project version that they read with, and the file whose rows they add to.
alter table file_load add column project_version int default 0 not null;
alter table file_load add column amends bigint;
update file_load set project_version = coalesce((select r.project_version from run r where r.id = file_load.run_id), 0);
update file_load set amends = file_id where run_id in (select id from run where kind = 'REPLAY');
update file_load set amends = (
        select f.grew_from from ledger_file f where f.id = file_load.file_id and f.waiver = 'ASKED')
    where amends is null and state in ('COMMITTING', 'PUBLISHING');

-- Rejects: their place in the file, and the cells that a person has changed.
alter table rejected_row add column record_number bigint default -1 not null;
alter table rejected_row add column typed boolean default false not null;
alter table rejected_row add column corrections varchar;
alter table rejected_row add column given_up boolean default false not null;
update rejected_row set corrections = cells where replay_load is not null
    or exists (select 1 from run r where r.kind = 'REPLAY' and r.ended_at is null
        and ',' || r.subject || ',' like '%,' || rejected_row.id || ',%');

drop index reject_of_load;
create index reject_of_load on rejected_row (load_id, id);

-- Runs: what a person asked of the files in the subject.
alter table run add column request varchar;

create table file_warning (
    id bigint primary key,
    project varchar(100) not null,
    file_id bigint not null,
    run_id bigint not null,
    kind varchar(20) not null,
    message varchar not null,
    since bigint not null
);
create index warning_of_project on file_warning (project);

-- Which node scans the folder of a file trigger.
create table scan_lease (
    name varchar primary key,
    node varchar(40) not null,
    ends_at bigint not null
);
