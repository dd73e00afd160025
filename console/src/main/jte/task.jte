@import dev.belfry.console.pages.AttemptChoice
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.LogSearch
@import dev.belfry.console.pages.LogView
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.DagQueries.DagInfo
@import dev.belfry.console.query.LogQueries.ActionInfo
@import dev.belfry.console.query.RunInfo
@import dev.belfry.console.query.TaskQueries.AttemptInfo
@import dev.belfry.console.query.TaskQueries.Miss
@import dev.belfry.console.query.TaskQueries.TaskInfo
@import dev.belfry.console.query.WaitQueries.WaitInfo
@import dev.belfry.text.Spelling
@import java.util.List
@import java.util.Optional
@param Frame frame
@param DagInfo dag
@param RunInfo run
@param TaskInfo task
@param Boolean isFormer
@param List<Miss> misses
@param AttemptChoice attempts
@param LogView log
@param Optional<LogSearch> found
@param ActionInfo action
@param List<WaitInfo> waits
!{AttemptInfo chosen = attempts.chosen().orElse(null); int number = attempts.number();}
@template.part.layout(frame = frame, title = task.taskId() + " of " + run.dagId(), still = found.isEmpty() ? null : "Standing still while you search.", body = @`
  <header class="row spread">
    <div>
      <a href="${Links.dag(run.dagId())}">${run.dagId()}</a> <span class="soft">/</span> <a href="${Links.run(run.dagId(), run.runId())}">${run.runId()}</a>
      <div class="row" id="task"><h1>${task.taskId()}</h1> @if(isFormer)<span class="badge">not in version ${run.dagVersion()}</span>@else@template.part.taskBadges(task, misses)@endif</div>
    </div>
    @if(!isFormer)@template.part.repairs(frame, run, task.taskId())@endif
  </header>
  @if(task.error() != null && number == task.attempt() && (chosen == null || !task.error().equals(chosen.error())))<p class="note failed" id="error">${task.error()}</p>@endif
  @template.part.waits(waits, dag, run.runId())
  @if(!attempts.all().isEmpty())
    <nav class="row" id="attempts" aria-label="Attempts">
      @for(AttemptInfo attempt : attempts.linked())
        <a class="badge ${attempt.state()}" data-key="${attempt.attempt()}" href="${Links.to(frame.path(), "attempt", attempt.attempt())}" aria-current="${String.valueOf(attempt == chosen)}">${Show.glyph(attempt.state())} attempt ${attempt.attempt()}</a>
      @endfor
      @if(attempts.linked().size() < attempts.all().size())
        <form class="row"><input class="small" type="number" name="attempt" min="1" max="${task.attempt()}" required placeholder="attempt" aria-label="Go to an attempt"><button class="small">Go</button></form>
      @endif
    </nav>
  @endif
  @if(chosen != null)
    <dl class="facts">
      <div><dt>Attempt ${number} started, in ${dag.timezone()}</dt><dd>${Show.time(chosen.startDate(), dag.timezone())}</dd></div>
      <div><dt>Took</dt><dd id="took">${Show.between(chosen.startDate(), chosen.endDate())}@if(chosen.cause().equals("operator")) <span class="soft">until an operator stopped it</span>@endif</dd></div>
      @if(chosen.worker() != null)<div><dt>Worker</dt><dd>${chosen.worker()}</dd></div>@endif
      @template.part.values("outputs", chosen.outputs())
    </dl>
    @if(chosen.error() != null)<p class="note failed" id="attempt-error">${chosen.error()}</p>@endif
  @endif
  <section class="card" id="output">
    <header class="row spread">
      <h2>Log</h2>
      @if(!log.log().isEmpty())
        <form class="row" role="search">
          <input type="hidden" name="attempt" value="${number}">
          <input type="search" name="find" value="${frame.param("find")}" placeholder="Search the whole log" aria-label="Search the whole log">
          <a class="button" href="${Links.to(frame.path() + "/log", "attempt", number)}" download>Download</a>
        </form>
      @endif
    </header>
    @if(found.isPresent())
      !{LogSearch search = found.get();}
      <div class="hits">
        <p class="row spread soft">
          ${search.hasMore() ? "The first " : ""}${Spelling.count(search.hits().size(), "line")} found
          <a href="${frame.with("find", null, "page", null, "at", null)}">Close the search</a>
        </p>
        @for(LogSearch.Hit hit : search.hits())<a class="hit" href="${frame.with("page", hit.page(), "at", hit.at())}#found">${hit.text()}</a>@endfor
      </div>
    @endif
    @if(log.log().isEmpty())
      @template.part.empty(title = "No output", hint = @`${chosen == null ? (number == 0 ? "The task has not started." : "Attempt " + number + " has not started.") : "The attempt has written nothing, or its log is past its retention."}`)
    @else
      @template.part.log(frame, log, number)
    @endif
  </section>
  @if(action.action() != null)
    <section class="card" id="action">
      <header><h2>What attempt ${action.attempt()} ran</h2></header>
      <pre>${Show.yaml(action.action())}</pre>
    </section>
  @endif
`)
