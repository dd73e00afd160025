@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.DagQueries.DagInfo
@import dev.belfry.console.query.RunQueries.ActionInfo
@import dev.belfry.console.query.RunQueries.AttemptInfo
@import dev.belfry.console.query.RunQueries.LogPart
@import dev.belfry.console.query.RunQueries.RunInfo
@import dev.belfry.console.query.RunQueries.TaskInfo
@import dev.belfry.console.query.StatusQueries.WaitInfo
@import java.util.List
@param Frame frame
@param DagInfo dag
@param RunInfo run
@param TaskInfo task
@param List<AttemptInfo> attempts
@param LogPart log
@param ActionInfo action
@param List<WaitInfo> waits
@template.part.layout(frame = frame, title = task.taskId() + " of " + run.dagId(), body = @`
  <header class="row spread">
    <div>
      <a href="${Links.dag(run.dagId())}">${run.dagId()}</a> <span class="soft">/</span> <a href="${Links.run(run.dagId(), run.runId())}">${run.runId()}</a>
      <div class="row"><h1>${task.taskId()}</h1> @template.part.badge(task.state())</div>
    </div>
    @template.part.repairs(frame, run, task.taskId())
  </header>
  <dl class="facts">
    <div><dt>Started, in ${dag.timezone()}</dt><dd>${Show.time(task.startDate(), dag.timezone())}</dd></div>
    <div><dt>Took</dt><dd>${Show.between(task.startDate(), task.endDate())}</dd></div>
    @if(task.worker() != null)<div><dt>Worker</dt><dd>${task.worker()}</dd></div>@endif
    @for(var output : Show.entries(task.outputs()).entrySet())<div><dt>outputs.${output.getKey()}</dt><dd><code>${output.getValue()}</code></dd></div>@endfor
  </dl>
  @if(task.error() != null)<p class="note failed">${task.error()}</p>@endif
  @template.part.waits(waits)
  <section class="card">
    <header class="row">
      <h2>Log</h2>
      @for(AttemptInfo attempt : attempts.subList(Math.max(0, attempts.size() - 20), attempts.size()))
        <a class="badge ${attempt.state()}" href="${frame.with("attempt", attempt.attempt())}" aria-current="${String.valueOf(attempt.attempt() == log.attempt())}">${Show.glyph(attempt.state())} attempt ${attempt.attempt()}</a>
      @endfor
    </header>
    @if(log.text().isEmpty())
      @template.part.empty(title = "No output", hint = @`${task.attempt() == 0 ? "The task has not started." : "The attempt has written nothing, or its log is past its retention."}`)
    @else
      <div class="log" tabindex="0" role="log"><pre>${Show.plain(log.text())}</pre></div>
      @if(log.text().length() > 100_000)<footer class="soft">This may be only its end. <code>belfry logs ${run.dagId()} ${run.runId()} ${task.taskId()}</code> prints all of it.</footer>@endif
    @endif
  </section>
  @if(action.action() != null)
    <section class="card">
      <header><h2>What attempt ${action.attempt()} ran</h2></header>
      <pre>${Show.yaml(action.action())}</pre>
    </section>
  @endif
`)
