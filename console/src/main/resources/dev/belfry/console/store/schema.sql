-- Times are milliseconds since the epoch. The file is rebuilt whenever this text changes.
create table origin (fingerprint text not null);
create table offsets (topic text, part integer, next integer not null, primary key (topic, part));

create table dags (
  dag_id text primary key, dag_version integer, paused integer not null default 0, published integer not null default 0,
  description text, owner text, source text, tags text not null default '[]', schedule text, timezone text not null default 'UTC',
  search text, errors text, rejected_at integer
) without rowid;
create index dags_rejected on dags (rejected_at) where errors is not null;

-- When the compacted topics were last known to have been read to their ends.
create table tables_read (id integer primary key check (id = 0), at integer not null);

-- A version's event may have expired, and so may its record of the definitions topic.
create table versions (
  dag_id text, dag_version integer, published_at integer, document text, stored blob, primary key (dag_id, dag_version)
);

create table runs (
  dag_id text, run_id text, run_type text not null, state text not null, dag_version integer not null,
  logical_date integer not null, data_interval_start integer not null, data_interval_end integer not null,
  created_at integer not null, changed_at integer not null, start_date integer, end_date integer,
  sla_missed integer not null, cause text not null, params text not null, failed_tasks text not null,
  primary key (dag_id, run_id)
);
create index runs_by_date on runs (dag_id, logical_date, state);
create index runs_by_state on runs (state, changed_at);
create index runs_by_change on runs (changed_at);

create table tasks (
  dag_id text, run_id text, task_id text, state text not null, attempt integer not null, start_date integer, end_date integer,
  worker text, error text, outputs text not null, primary key (dag_id, run_id, task_id)
) without rowid;

create table attempts (
  dag_id text, run_id text, task_id text, attempt integer, state text not null, start_date integer not null, end_date integer,
  primary key (dag_id, run_id, task_id, attempt)
) without rowid;

create table skips (
  dag_id text, first_skipped integer, last_skipped integer not null, skipped_count integer not null, cause text not null,
  primary key (dag_id, first_skipped)
) without rowid;

create table events (
  dag_id text not null, sequence integer not null, type text not null, run_id text, occurred_at integer not null, avro blob not null
);
create unique index events_by_dag on events (dag_id, type, sequence);
create index events_by_time on events (type, occurred_at, dag_id, sequence);
create index signals_by_run on events (dag_id, run_id) where type in ('SlaMissed', 'OverrunWarning', 'CallbackFinished');

create table statuses (
  key text primary key, kind text not null, blocked integer not null, late integer not null, at_risk integer not null,
  long_running integer not null, rejected integer not null, avro blob not null
);
create index statuses_by_kind on statuses (kind, blocked, late, at_risk, long_running);

-- No event says that a rejected edit was taken back; the DAG's status does.
create view rejections as
select dag_id, published, errors, rejected_at from dags
where errors is not null and not exists (select 1 from statuses where key = dag_id || '/' and not rejected);

create table logs (
  dag_id text not null, run_id text not null, task_id text not null, attempt integer not null, written_at integer not null, text text not null,
  action text
);
create index logs_by_attempt on logs (dag_id, run_id, task_id, attempt);
create index logs_by_time on logs (written_at);
