@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Gantt
@import dev.belfry.console.pages.GraphLayout
@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.DagQueries.DagInfo
@import dev.belfry.console.query.Page
@import dev.belfry.console.query.RunInfo
@import dev.belfry.console.query.RunQueries.ExecutionInfo
@import dev.belfry.console.query.RunQueries.RepairInfo
@import dev.belfry.console.query.TaskQueries.Miss
@import dev.belfry.console.query.TaskQueries.TaskInfo
@import dev.belfry.console.query.WaitQueries.WaitInfo
@import dev.belfry.model.text.Durations
@import dev.belfry.schemas.Event
@import java.time.Duration
@import java.util.List
@import java.util.Map
@import java.util.Optional
@import org.apache.commons.lang3.StringUtils
@param Frame frame
@param DagInfo dag
@param RunInfo run
@param Map<String, String> states
@param Map<String, Long> counts
@param Page<TaskInfo> tasks
@param List<String> formerTasks
@param Map<String, List<Miss>> misses
@param List<ExecutionInfo> executions
@param List<RepairInfo> repairs
@param Gantt gantt
@param Optional<GraphLayout> graph
@param List<WaitInfo> waits
@param Integer unlisted
@param List<Event> signals
!{String zone = dag.timezone();}
@template.part.layout(frame = frame, title = run.dagId() + " " + run.runId(), body = @`
  <header class="row spread">
    <div>
      <a href="${Links.dag(run.dagId())}">${run.dagId()}</a>
      <div class="row" id="run"><h1>${run.runId()}</h1> @template.part.runBadges(run)</div>
    </div>
    @template.part.repairs(frame = frame, run = run)
  </header>
  <dl class="facts">
    <div><dt>Logical date, in ${zone}</dt><dd>${Show.time(run.logicalDate(), zone)}</dd></div>
    <div><dt>Data from</dt><dd>${Show.time(run.dataIntervalStart(), zone)}</dd></div>
    <div><dt>Started</dt><dd>${Show.time(executions.isEmpty() ? null : executions.get(0).startDate(), zone)}</dd></div>
    <div><dt>Took</dt><dd id="took">${Show.took(run)}@if(run.executions() > 1) <span class="soft">in ${run.executions()} executions</span>@endif</dd></div>
    @for(var limit : gantt.limits().entrySet())<div><dt>Its ${limit.getKey()}</dt><dd>${Show.time(limit.getValue(), zone)}</dd></div>@endfor
    <div><dt>Version</dt><dd><a href="${Links.version(run.dagId(), run.dagVersion())}">${run.dagVersion()}</a></dd></div>
    @template.part.values("params", run.params())
  </dl>
  @template.part.waits(waits, dag, run.runId(), unlisted)
  @if(graph.isPresent())<section class="card" id="graph">@template.part.graph(graph.get(), run, states, misses)</section>@endif
  <section class="card" id="tasks">
    <header class="row spread">
      <nav class="row" aria-label="Filter by state">
        <h2>Tasks</h2>
        <a class="badge" href="${frame.with("state", null)}" aria-current="${String.valueOf(frame.param("state").isEmpty())}">all ${Show.number(states.size())}</a>
        @for(var count : counts.entrySet())
          <a class="badge ${count.getKey()}" data-key="${count.getKey()}" href="${count.getKey().equals("unknown") ? null : frame.with("state", count.getKey())}" aria-current="${String.valueOf(frame.param("state").equals(count.getKey()))}">${Show.glyph(count.getKey())} ${Show.words(count.getKey())} ${Show.number(count.getValue())}</a>
        @endfor
      </nav>
      @if(states.size() > 10)<form role="search"><input type="search" name="q" value="${frame.param("q")}" placeholder="Find a task" aria-label="Find a task"></form>@endif
    </header>
    <div class="scroll">
      <table>
        <thead>
          <tr>
            <th>Task</th><th>State</th><th>Attempt</th><th>Took</th>
            <th class="gantt">
              <svg aria-label="Running time">
                @for(Duration tick : gantt.ticks())<text class="tick" x="${gantt.x(tick)}" y="32" text-anchor="middle">${Durations.format(tick)}</text>@endfor
                @for(Gantt.Line line : gantt.lines())<text x="${gantt.x(line.at())}" y="15" text-anchor="${line.name().equals("SLA") ? "end" : "middle"}">${line.name()}</text>@endfor
              </svg>
            </th>
          </tr>
        </thead>
        <tbody>
          @for(TaskInfo task : tasks.items())
            !{List<Miss> own = misses.getOrDefault(task.taskId(), List.of());}
            <tr data-key="${task.taskId()}">
              <th><span class="id"><a href="${Links.task(run.dagId(), run.runId(), task.taskId())}">${task.taskId()}</a>@if(task.error() != null) <small>${StringUtils.abbreviate(task.error(), 200)}</small>@endif</span></th>
              <td>@template.part.taskBadges(task, own)</td>
              <td>${task.attempt() == 0 ? "–" : String.valueOf(task.attempt())}</td>
              <td class="took">${Show.between(task.startDate(), task.endDate())}</td>
              <td class="gantt">@template.part.gantt(gantt, task.taskId(), own)</td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
    @template.part.pager(frame, tasks, "task")
  </section>
  @if(!repairs.isEmpty())@template.part.history(run, executions, repairs, formerTasks, zone)@endif
  @if(!signals.isEmpty())
    <section class="card" id="signals">
      <header><h2>Misses, warnings and callbacks</h2></header>
      @template.part.eventTable(signals, zone, false)
    </section>
  @endif
`)
