-- Times are milliseconds since the epoch. The file is rebuilt whenever this text changes.
create table origin (fingerprint text not null);
create table offsets (topic text, part integer, next integer not null, primary key (topic, part));

-- When the compacted topics were last known to have been read to their ends.
create table tables_read (id integer primary key check (id = 0), at integer not null);

-- ---- DAGs

create table dags (
  dag_id text primary key, dag_version integer, paused integer not null default 0, published integer not null default 0,
  description text, owner text, source text, tags text not null default '[]', schedule text, timezone text not null default 'UTC',
  search text, used_through integer, errors text, rejected_at integer,
  -- Why a document of another source was turned away, while conflict_source had the DAG.
  conflict text, conflict_at integer, conflict_source text
) without rowid;
create index dags_rejected on dags (rejected_at) where errors is not null;
create index dags_contested on dags (conflict_at) where conflict is not null;
create index dags_gone on dags (dag_id) where published = 0;

-- A version's event may have expired, and so may its record of the definitions topic.
create table versions (
  dag_id text, dag_version integer, published_at integer, document text, stored blob, primary key (dag_id, dag_version)
);

create table skips (
  dag_id text, first_skipped integer, last_skipped integer not null, skipped_count integer not null, cause text not null,
  occurred_at integer not null, primary key (dag_id, first_skipped)
);
create index skips_by_time on skips (occurred_at);

-- ---- Runs and tasks, as they stand

-- A run is unattended if it failed, or left a teardown failed, and nobody has cleared or marked it since.
create table runs (
  dag_id text, run_id text, run_type text not null, state text not null, dag_version integer not null,
  logical_date integer not null, data_interval_start integer not null, data_interval_end integer not null,
  created_at integer not null, changed_at integer not null, start_date integer, end_date integer,
  sla_missed integer not null, cause text not null, params text not null, failed_tasks text not null, unattended integer not null,
  primary key (dag_id, run_id)
);
create index runs_by_date on runs (dag_id, logical_date, state);
create index runs_by_state on runs (state, changed_at);
create index runs_by_change on runs (changed_at);
create index unattended_by_time on runs (changed_at, dag_id, run_id) where unattended;
create index unattended_by_dag on runs (dag_id, changed_at, run_id) where unattended;
create index runs_ended_by_hand on runs (dag_id, logical_date) where cause = 'operator' and end_date is not null;

-- Its start_date is that of its attempt, if the present state rests on one.
create table tasks (
  dag_id text, run_id text, task_id text, state text not null, attempt integer not null, cause text not null,
  start_date integer, end_date integer, error text, sequence integer not null, primary key (dag_id, run_id, task_id)
) without rowid;

-- ---- Runs and tasks, as they happened

-- A run has one from each start to the next end. A later clear or mark leaves it as it is.
create table executions (
  dag_id text, run_id text, start_date integer, end_date integer, state text not null, cause text not null, dag_version integer not null,
  primary key (dag_id, run_id, start_date)
) without rowid;

-- A run that is made anew after runs.retention counts its attempts from 1 again, so the start is part of the key.
create table attempts (
  dag_id text, run_id text, task_id text, attempt integer, start_date integer, end_date integer, state text not null, cause text not null,
  worker text, error text, outputs text not null, primary key (dag_id, run_id, task_id, attempt, start_date)
) without rowid;

-- What an operator did to a task or, without one, to the run: the state that it was put into.
create table repairs (
  dag_id text, run_id text, sequence integer, task_id text, state text not null, occurred_at integer not null,
  primary key (dag_id, run_id, sequence)
) without rowid;

-- One row for each run or slot, however many limits it missed. A slot can miss before it has a run, so own_id is empty for those.
create table late (
  dag_id text, logical_date integer, own_id text, run_id text, sla integer not null, deadline integer not null, task integer not null,
  occurred_at integer not null, sequence integer not null, primary key (dag_id, logical_date, own_id)
) without rowid;
create index late_by_time on late (occurred_at, run_id, sequence);
create index late_by_dag on late (dag_id, occurred_at, run_id, sequence);

create table task_misses (
  dag_id text, run_id text, task_id text, due_at integer, kind text, primary key (dag_id, run_id, task_id, due_at, kind)
) without rowid;

-- The kind is a number from EventKind. Only misses, warnings and callbacks have their run_id here.
create table events (
  dag_id text not null, sequence integer not null, kind integer not null, run_id text, occurred_at integer not null,
  pack integer not null, start integer not null, primary key (dag_id, kind, sequence, occurred_at)
) without rowid;
create index events_by_time on events (kind, occurred_at, dag_id, sequence, pack, start);
create index signals_by_run on events (dag_id, run_id, sequence) where run_id is not null;

-- The events themselves, as EventPacks writes them. A pack is dropped with its newest event.
create table event_packs (id integer primary key, newest integer not null, deflated blob not null);
create index event_packs_by_time on event_packs (newest);

-- A chunk ends at its finish, in characters from the first of the attempt's chunks that was read.
create table logs (
  dag_id text not null, run_id text not null, task_id text not null, attempt integer not null, finish integer not null, size integer not null,
  is_first integer not null, written_at integer not null, action text, text text not null
);
create index logs_by_attempt on logs (dag_id, run_id, task_id, attempt, finish);
create index logs_by_time on logs (written_at);

-- ---- The status topic

-- queues is a JSON list of those in which the run's tasks wait.
create table statuses (
  key text primary key, kind text not null, owner text not null, run_id text, since integer not null,
  dag_version integer not null, created_after integer not null,
  blocked integer not null, at_risk integer not null, long_running integer not null, rejected integer not null, queues text,
  avro blob not null
);
create index statuses_by_kind on statuses (kind, blocked, at_risk, long_running);
create index statuses_in_queues on statuses (queues) where queues is not null;

-- A run that is made anew after runs.retention takes over an id, but none of the old run's tasks.
create view present_tasks as
select * from tasks t where sequence > coalesce((select created_after from statuses where key = t.dag_id || '/run/' || t.run_id), 0);

-- No event says that a rejected edit was taken back; the DAG's status does.
create view rejections as
select dag_id, published, errors, rejected_at from dags
where errors is not null and not exists (select 1 from statuses where key = dag_id || '/' and not rejected);
