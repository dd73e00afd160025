@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Gantt
@import dev.belfry.console.pages.GraphLayout
@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.DagQueries.DagInfo
@import dev.belfry.console.query.Page
@import dev.belfry.console.query.RunQueries.AttemptInfo
@import dev.belfry.console.query.RunQueries.RunInfo
@import dev.belfry.console.query.RunQueries.TaskInfo
@import dev.belfry.console.query.StatusQueries.WaitInfo
@import dev.belfry.model.text.Durations
@import dev.belfry.schemas.Event
@import java.util.List
@import java.util.Map
@import java.util.Optional
@param Frame frame
@param DagInfo dag
@param RunInfo run
@param Map<String, String> states
@param Map<String, Long> counts
@param Page<TaskInfo> tasks
@param Gantt gantt
@param Optional<GraphLayout> graph
@param List<WaitInfo> waits
@param List<Event> signals
@template.part.layout(frame = frame, title = run.dagId() + " " + run.runId(), body = @`
  <header class="row spread">
    <div>
      <a href="${Links.dag(run.dagId())}">${run.dagId()}</a>
      <div class="row" id="run"><h1>${run.runId()}</h1> @template.part.badge(run.state()) @if(run.slaMissed())@template.part.badge("late")@endif</div>
    </div>
    @template.part.repairs(frame = frame, run = run)
  </header>
  <dl class="facts">
    <div><dt>Logical date, in ${dag.timezone()}</dt><dd>${Show.time(run.logicalDate(), dag.timezone())}</dd></div>
    <div><dt>Data from</dt><dd>${Show.time(run.dataIntervalStart(), dag.timezone())}</dd></div>
    <div><dt>Started</dt><dd>${Show.time(run.startDate(), dag.timezone())}</dd></div>
    <div><dt>Took</dt><dd>${Show.between(run.startDate(), run.endDate())}</dd></div>
    @for(var promise : gantt.promises().entrySet())<div><dt>Its ${promise.getKey()}</dt><dd>${Show.time(promise.getValue(), dag.timezone())}</dd></div>@endfor
    <div><dt>Version</dt><dd>${run.dagVersion()}</dd></div>
    @for(var given : Show.entries(run.params()).entrySet())<div><dt>params.${given.getKey()}</dt><dd><code>${given.getValue()}</code></dd></div>@endfor
  </dl>
  @template.part.waits(waits = waits.stream().filter(wait -> wait.taskId() == null || !(wait.reason().startsWith("it comes after") || "running".equals(states.get(wait.taskId())))).toList())
  @if(graph.isPresent())<section class="card">@template.part.graph(graph.get(), run, states)</section>@endif
  <section class="card">
    <header class="row spread">
      <nav class="row" aria-label="Filter by state">
        <h2>Tasks</h2>
        <a class="badge" href="${frame.with("state", null)}" aria-current="${String.valueOf(frame.param("state").isEmpty())}">all ${Show.number(states.size())}</a>
        @for(var count : counts.entrySet())
          <a class="badge ${count.getKey()}" href="${frame.with("state", count.getKey())}" aria-current="${String.valueOf(frame.param("state").equals(count.getKey()))}">${Show.glyph(count.getKey())} ${Show.words(count.getKey())} ${Show.number(count.getValue())}</a>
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
              <svg aria-label="Time since the run started">
                <text y="24">0s</text>
                <text x="33%" y="24" text-anchor="middle">${Durations.format(gantt.span().dividedBy(3))}</text>
                @for(var promise : gantt.promises().entrySet())
                  @if(gantt.shows(promise.getValue()))<text x="${gantt.x(promise.getValue())}" y="${promise.getKey().equals("SLA") ? 32 : 16}" text-anchor="end">${promise.getKey()}</text>@endif
                @endfor
                @if(!gantt.isCrowdedAtEnd())<text x="100%" y="24" text-anchor="end">${Durations.format(gantt.span())}</text>@endif
              </svg>
            </th>
          </tr>
        </thead>
        <tbody>
          @for(TaskInfo task : tasks.items())
            <tr>
              <th><a href="${Links.task(run.dagId(), run.runId(), task.taskId())}" title="${task.error()}">${task.taskId()}</a></th>
              <td>@template.part.badge(task.state())</td>
              <td>${task.attempt() == 0 ? "–" : String.valueOf(task.attempt())}</td>
              <td>${Show.between(task.startDate(), task.endDate())}</td>
              <td class="gantt">
                <svg>
                  @for(AttemptInfo attempt : gantt.of(task.taskId()))
                    <rect class="bar ${attempt.state()}" x="${gantt.x(attempt.startDate())}" width="${gantt.width(attempt)}" y="13" height="13" rx="3"><title>attempt ${attempt.attempt()}: ${Show.words(attempt.state())}</title></rect>
                  @endfor
                  @for(var promise : gantt.promises().entrySet())
                    @if(gantt.shows(promise.getValue()))<line class="promise ${promise.getKey()}" x1="${gantt.x(promise.getValue())}" x2="${gantt.x(promise.getValue())}" y2="100%"/>@endif
                  @endfor
                </svg>
              </td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
    @template.part.pager(frame, tasks)
  </section>
  @if(!signals.isEmpty())
    <section class="card">
      <header><h2>Misses, warnings and callbacks</h2></header>
      @template.part.eventTable(signals, false)
    </section>
  @endif
`)
