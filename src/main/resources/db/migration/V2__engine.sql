-- H2 commits each statement by itself, so all of this can run again after a start that was killed half way.

-- Files: why one is held or skipped, its place in the feed's order, and the records of the other inputs that read it.
alter table ledger_file add column if not exists cause varchar(20);
alter table ledger_file add column if not exists order_nanos bigint;
alter table ledger_file add column if not exists unit varchar default '' not null;
alter table ledger_file alter column waiver set data type varchar;
alter table ledger_file drop column if exists after_line;

-- Loads: the project version that they read with, and the file whose rows they add to.
alter table file_load add column if not exists project_version int default 0 not null;
alter table file_load add column if not exists amends bigint;

-- Rejects: their place in the file, and the cells that a person has changed.
alter table rejected_row add column if not exists record_number bigint default -1 not null;
alter table rejected_row add column if not exists typed boolean default false not null;
alter table rejected_row add column if not exists corrections varchar;
alter table rejected_row add column if not exists given_up boolean default false not null;
drop index if exists reject_of_load;
create index reject_of_load on rejected_row (load_id, id);

-- Runs: what a person asked of the files in the subject.
alter table run add column if not exists request varchar;

create table if not exists file_warning (
    id bigint primary key,
    project varchar(100) not null,
    file_id bigint not null,
    run_id bigint not null,
    kind varchar(20) not null,
    message varchar not null,
    since bigint not null
);
create index if not exists warning_of_project on file_warning (project);

-- Which node scans the folder of a file trigger.
create table if not exists scan_lease (
    name varchar primary key,
    node varchar(40) not null,
    ends_at bigint not null
);

-- The rest gives the records of schema 1 their meaning in this one.

update file_load set project_version = coalesce((select r.project_version from run r where r.id = file_load.run_id), 0);
update file_load set amends = file_id where run_id in (select id from run where kind = 'REPLAY');

-- An upload has the name that it would have if it were dropped.
update ledger_file set name = replace(name, '.uploads/', '') where name like '.uploads/%' or name like '%/.uploads/%';

-- A grown file that was loaded whole stands by itself. Only the audit trail says which way a person chose.
update ledger_file set grew_from = null
    where grew_from is not null and state in ('LOADED', 'WITHDRAWN')
        and 'loaded (newRows) ' || name <> coalesce((
            select replace(a.deed, '.uploads/', '') from audit_entry a
            where a.happened_at between ledger_file.seen_at and ledger_file.updated_at
                and left(a.subject, length(ledger_file.project) + 1) = ledger_file.project || ','
                and replace(a.deed, '.uploads/', '') in (
                    'loaded (newRows) ' || ledger_file.name, 'loaded (anyway) ' || ledger_file.name,
                    'loaded (goodRows) ' || ledger_file.name, 'retried ' || ledger_file.name)
            order by a.happened_at desc limit 1), '');
update file_load set amends = (select f.grew_from from ledger_file f where f.id = file_load.file_id)
    where amends is null and state in ('COMMITTING', 'PUBLISHING')
        and file_id in (select id from ledger_file where state = 'LOADING' and waiver = 'NEW_ROWS');
update ledger_file set grew_from = null
    where state = 'LOADING'
        and id in (select file_id from file_load where amends is null and state in ('COMMITTING', 'PUBLISHING'));

-- A refused or held file that a later one of its name had taken the place of needed nobody any more.
update ledger_file set state = 'SKIPPED', cause = 'REPLACED', blocking = false,
        reason = 'Replaced by a later file of this name. ' || coalesce(reason, '')
    where state in ('REFUSED', 'HELD') and (state = 'REFUSED' or location is null) and exists (
        select 1 from ledger_file later
        where later.name = ledger_file.name and later.seen_at > ledger_file.seen_at and later.state = 'LOADED'
            and later.project = ledger_file.project and later.operator = ledger_file.operator);

update ledger_file set cause = case
        when reason like 'The same bytes as %' or reason like 'A re-send of %' then 'REPEATS'
        when reason like 'It grew after run %' then 'GREW'
        when reason like 'It changed in %' or reason like 'It no longer starts with %' then 'CHANGED'
        when reason like 'The rows of its earlier version cannot be taken back%' then 'BLOCKED'
        when reason like 'Run % was cancelled.' then 'CANCELLED'
        when reason like 'Set aside: %' then 'CRASHES'
        when reason like 'Dismissed by %' then 'DISMISSED'
        when reason like 'Superseded by %' then 'REPLACED'
        when reason = 'Not later than the bookmark.' then 'BEFORE_BOOKMARK'
        when reason = 'It was gone before it could be read.' then 'GONE'
    end
    where state in ('HELD', 'SKIPPED', 'WITHDRAWN') and cause is null and not ignored;

update ledger_file set waiver = 'ASKED'
    where state in ('WAITING', 'LOADING') and (waiver = 'NEW_ROWS' or (waiver = 'NONE' and cast(id as varchar) in (
        select subject from run where ended_at is null and cause = 'RETRY' and started_by not like 'run %')));
update ledger_file set waiver = 'ASKED,' || waiver where waiver in ('ANYWAY', 'GOOD_ROWS');

-- The tables hold the files in the order in which they were loaded, whatever their times. So each loaded file comes
-- after the one loaded before it. None counts as newer than its arrival, or it would hold back all that are to come.
drop table if exists filebus_upgrade_order;
create table filebus_upgrade_order (id bigint primary key, nanos bigint not null);
insert into filebus_upgrade_order
    select id, nanos from (
        select id, modified_nanos, case when loaded
            then turn + max(arrived - turn) over (partition by project, operator, loaded order by turn)
            else arrived end as nanos
        from (
            select id, project, operator, loaded, modified_nanos,
                least(own, (stable_since + 1000) * 1000000) as arrived,
                row_number() over (partition by project, operator, loaded order by run_id, load_id nulls last, id) as turn
            from (
                select f.id, f.project, f.operator, f.run_id, f.load_id, f.stable_since, f.modified_nanos,
                    case when p.by_creation then f.created_nanos else f.modified_nanos end as own,
                    f.state = 'LOADED' or (f.state = 'LOADING' and f.id in (
                        select file_id from file_load
                        where file_id is not null and state in ('COMMITTING', 'PUBLISHING'))) as loaded
                from ledger_file f join (
                    select e.name, v.content like '%"orderBy":"created"%' as by_creation
                    from project_entry e join document_version v
                        on v.kind = 'PROJECT' and v.name = e.name and v.version = e.version) p on p.name = f.project
                where f.run_id is not null) taken) numbered) placed
    where nanos <> modified_nanos;
update ledger_file set order_nanos = (select o.nanos from filebus_upgrade_order o where o.id = ledger_file.id)
    where id in (select id from filebus_upgrade_order);
drop table filebus_upgrade_order;

-- A grown file keeps the place of the one that it grew from.
update ledger_file set order_nanos = (
        select coalesce(shorter.order_nanos, shorter.modified_nanos) from ledger_file shorter
        where shorter.id = ledger_file.grew_from)
    where grew_from is not null and state in ('WAITING', 'HELD', 'REFUSED');

-- The records that several inputs have of one file are a unit.
drop table if exists filebus_upgrade_unit;
create table filebus_upgrade_unit (id bigint primary key, unit varchar not null);
insert into filebus_upgrade_unit
    select f.id, same.unit from (
        select project, name, state, sha256, modified_nanos, created_nanos,
            string_agg(cast(id as varchar), ',' order by run_id, load_id, id) as unit
        from ledger_file
        where state in ('LOADED', 'REFUSED', 'HELD', 'WITHDRAWN') and project in (
            select project from ledger_file group by project having min(operator) <> max(operator))
        group by project, name, state, sha256, modified_nanos, created_nanos
        having count(*) > 1 and count(*) = count(distinct operator)) same
    join ledger_file f on f.sha256 = same.sha256 and f.project = same.project and f.name = same.name
        and f.state = same.state and f.modified_nanos = same.modified_nanos and f.created_nanos = same.created_nanos;
update ledger_file set unit = (select u.unit from filebus_upgrade_unit u where u.id = ledger_file.id)
    where id in (select id from filebus_upgrade_unit);
drop table filebus_upgrade_unit;

update ledger_file set waiver = '' where waiver = 'NONE';

-- Asking for a replay wrote the corrections over the cells, also if it then failed or is still queued.
update rejected_row set corrections = cells where replay_load is not null;
update rejected_row set corrections = cells where corrections is null and id in (
    select other.id
    from (
        select ',' || subject || ',' as ids, cast(nullif(regexp_replace(subject, ',.*', ''), '') as bigint) as first_id
        from run where kind = 'REPLAY' and status <> 'SUCCEEDED') asked
    join rejected_row one on one.id = asked.first_id
    join rejected_row other on other.load_id = one.load_id
    where asked.ids like '%,' || other.id || ',%');

-- A withdrawal that has begun may have committed, so it takes back what it can.
update run set request = case when epoch > 0
        then '{"action":"withdraw","partial":true,"files":{}}'
        else '{"action":"withdraw","partial":false,"files":{}}' end
    where kind = 'WITHDRAW' and ended_at is null;
