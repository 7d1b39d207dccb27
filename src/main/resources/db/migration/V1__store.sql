-- One script for H2 and PostgreSQL. Times are milliseconds since 1970, so that no time zone can shift them.
-- There are no foreign keys, so a backup can be restored in any order of its tables.

create sequence run_ids cache 1;
create sequence row_ids start with 500 increment by 500;

create table document_version (
    id bigint primary key,
    kind varchar(20) not null,
    name varchar(100) not null,
    version int not null,
    content varchar not null,
    saved_at bigint not null,
    saved_by varchar not null,
    unique (kind, name, version)
);

create table connection_entry (
    name varchar(100) primary key,
    version int not null,
    sealed varchar not null
);

create table project_entry (
    name varchar(100) primary key,
    version int not null,
    deleted boolean not null,
    active_run bigint
);

create table project_state (
    project varchar(100) not null,
    name varchar not null,
    content varchar not null,
    primary key (project, name)
);

create table run (
    id bigint primary key,
    project varchar(100) not null,
    project_version int not null,
    kind varchar(20) not null,
    cause varchar(20) not null,
    started_by varchar not null,
    subject varchar not null,
    status varchar(20) not null,
    error varchar,
    failure varchar,
    failures int not null,
    bound boolean not null,
    start_parameters varchar not null,
    parameters varchar not null,
    flow int not null,
    claimed boolean not null,
    files int not null,
    rows_read bigint not null,
    rows_accepted bigint not null,
    rows_rejected bigint not null,
    progress double precision not null,
    created_at bigint not null,
    started_at bigint,
    ended_at bigint,
    node varchar(40),
    epoch bigint not null,
    due_at bigint,
    cancel_requested boolean not null
);
create index run_of_project on run (project, id desc);
create index run_by_status on run (status, id desc);
create index run_by_time on run (created_at);

create table ledger_file (
    id bigint primary key,
    project varchar(100) not null,
    operator varchar not null,
    name varchar not null,
    location varchar,
    present boolean not null,
    ignored boolean not null,
    size_bytes bigint not null,
    modified_nanos bigint not null,
    changed_nanos bigint not null,
    created_nanos bigint not null,
    sha256 varchar(64),
    state varchar(20) not null,
    reason varchar,
    seen_at bigint not null,
    stable_since bigint not null,
    updated_at bigint not null,
    run_id bigint,
    load_id bigint,
    rows_loaded bigint not null,
    last_line bigint not null,
    tries int not null,
    crashes int not null,
    retry_at bigint,
    waiver varchar(20) not null,
    grew_from bigint,
    after_line bigint not null,
    blocking boolean not null,
    action_state varchar(20) not null,
    action_at bigint,
    action_tries int not null,
    action_note varchar,
    destination varchar
);
create index ledger_of_project on ledger_file (project, id desc);
create index ledger_by_state on ledger_file (state, project, id);
create index ledger_by_arrival on ledger_file (project, seen_at);
create index ledger_by_name on ledger_file (name, seen_at desc);
create index ledger_by_location on ledger_file (location);
create index ledger_by_content on ledger_file (sha256);
create index ledger_by_size on ledger_file (size_bytes);
create index ledger_by_action on ledger_file (action_state, action_at);

create table file_load (
    id bigint primary key,
    uid varchar(36) not null,
    run_id bigint not null,
    project varchar(100) not null,
    operator varchar not null,
    file_id bigint,
    file_name varchar not null,
    sha256 varchar(64),
    binding varchar(64) not null,
    parameters varchar not null,
    supersedes bigint,
    state varchar(20) not null,
    reason varchar,
    portions_staged int not null,
    rows_read bigint not null,
    rows_accepted bigint not null,
    rows_rejected bigint not null,
    last_line bigint not null,
    outcome varchar,
    journal varchar,
    started_at bigint not null,
    ended_at bigint
);
create index load_of_run on file_load (run_id);
create index load_of_file on file_load (file_id);
create index load_of_project on file_load (project, id);

create table bus_block (
    id bigint primary key,
    load_id bigint not null,
    operator varchar not null,
    place int not null,
    kept boolean not null,
    row_count int not null,
    content ${blob} not null
);
create index block_of_load on bus_block (load_id, place);

create table rejected_row (
    id bigint primary key,
    load_id bigint not null,
    run_id bigint not null,
    file_name varchar not null,
    line_number bigint not null,
    column_name varchar,
    raw_text varchar not null,
    reason varchar not null,
    cells varchar not null,
    replay_load bigint
);
create index reject_of_run on rejected_row (run_id, id);
create index reject_of_load on rejected_row (load_id);

create table account (
    name varchar(200) primary key,
    password_hash varchar,
    role_name varchar(20) not null
);

create table api_token (
    id bigint primary key,
    owner varchar(200) not null,
    label varchar not null,
    sha256 varchar(64) not null unique,
    created_at bigint not null,
    used_at bigint
);

create table node_entry (
    id varchar(40) primary key,
    address varchar not null,
    version varchar not null,
    started_at bigint not null,
    seen_at bigint not null,
    stopped boolean not null
);

create table audit_entry (
    id bigint primary key,
    happened_at bigint not null,
    actor varchar not null,
    deed varchar not null,
    subject varchar not null
);
create index audit_by_time on audit_entry (happened_at desc);

create table incident (
    id bigint primary key,
    project varchar(100) not null,
    kind varchar(20) not null,
    first_since bigint not null,
    last_since bigint not null,
    troubles int not null,
    message varchar not null,
    file_id bigint,
    run_id bigint,
    opened_at bigint not null,
    cleared_at bigint,
    closed boolean not null,
    dismissed boolean not null
);
create index incident_by_state on incident (closed, project);
create index incident_by_time on incident (opened_at desc);

create table alert (
    id bigint primary key,
    incident_id bigint,
    channel varchar(20) not null,
    recipient varchar not null,
    subject varchar not null,
    content varchar not null,
    created_at bigint not null,
    due_at bigint,
    sent_at bigint,
    tries int not null,
    error varchar
);
create index alert_by_turn on alert (due_at);
create index alert_by_time on alert (created_at desc);
