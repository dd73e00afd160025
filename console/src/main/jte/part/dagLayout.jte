@import dev.belfry.console.pages.DagPages
@import dev.belfry.console.pages.Deed
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.DagQueries.DagInfo
@import gg.jte.Content
@import java.util.List
@import java.util.Locale
@param Frame frame
@param DagPages.Heading heading
@param Content body
!{DagInfo dag = heading.dag(); String home = Links.dag(dag.dagId());}
@template.part.layout(frame = frame, title = dag.dagId(), body = @`
  <header class="row spread">
    <div>
      <div class="row">
        <h1>${dag.dagId()}</h1>
        @if(dag.deleted())<span class="badge">deleted</span>@elseif(dag.paused())@template.part.badge("paused")@endif
        @for(String tag : dag.tags())<a class="badge" href="${Links.to("/dags", "tag", tag)}">${tag}</a>@endfor
      </div>
      @if(dag.description() != null)<p class="soft">${dag.description()}</p>@endif
    </div>
    @if(frame.visitor().mayChange() && !dag.deleted())
      <div class="row">
        @template.part.atOnce(frame = frame, deed = dag.paused() ? Deed.RESUME : Deed.PAUSE, dag = dag.dagId())
        <a class="button" href="${Links.to(Deed.DELETE.path(), "dag", dag.dagId())}">Delete…</a>
        @if(heading.hasTimetable())<a class="button" href="${Links.to(Deed.BACKFILL.path(), "dag", dag.dagId())}">Backfill…</a>@endif
        @if(dag.allowManual())<a class="button primary" href="${Links.to(Deed.TRIGGER.path(), "dag", dag.dagId())}">Trigger…</a>@endif
      </div>
    @endif
  </header>
  <dl class="facts">
    <div><dt>Schedule</dt><dd>${dag.schedule()}</dd></div>
    @if(dag.nextRunAfter() != null)<div><dt>Next slot is due</dt><dd>${Show.time(dag.nextRunAfter(), dag.timezone())} <span class="soft">${Show.relative(dag.nextRunAfter())}</span></dd></div>@endif
    <div><dt>Time zone</dt><dd>${dag.timezone()}</dd></div>
    @if(dag.owner() != null)<div><dt>Owner</dt><dd><a href="${Links.to("/dags", "owner", dag.owner())}">${dag.owner()}</a></dd></div>@endif
    @if(dag.source() != null)<div><dt>Source</dt><dd>${dag.source()}</dd></div>@endif
    <div><dt>Version</dt><dd><a href="${Links.version(dag.dagId(), dag.dagVersion())}">${dag.dagVersion()}</a></dd></div>
  </dl>
  @if(!dag.rejectedErrors().isEmpty())
    <section class="note failed">
      <h2>The last document was rejected, so version ${dag.dagVersion()} stays in force</h2>
      <ul>@for(String error : dag.rejectedErrors())<li>${error}</li>@endfor</ul>
    </section>
  @endif
  @if(!dag.outdatedErrors().isEmpty() && !dag.deleted())
    <section class="note failed">
      <h2>Version ${dag.dagVersion()} would no longer be accepted. Change this, and publish it again</h2>
      <ul>@for(String error : dag.outdatedErrors())<li>${error}</li>@endfor</ul>
    </section>
  @endif
  @template.part.waits(heading.waits(), dag)
  @for(var backfill : heading.backfills())
    <section class="note running" data-key="${backfill.backfillId()}">
      <div class="row spread">
        <p><b>Backfill</b> from ${Show.time(backfill.from(), dag.timezone())} to ${Show.time(backfill.to(), dag.timezone())}: ${Show.number(backfill.finished())} of ${Show.number(backfill.total())} done, ${backfill.failed()} failed</p>
        @if(frame.visitor().mayChange())<a class="button small" href="${Links.to(Deed.CANCEL_BACKFILL.path(), "dag", dag.dagId(), "backfill", backfill.backfillId())}">Cancel…</a>@endif
      </div>
      <progress max="${backfill.total()}" value="${backfill.finished()}"></progress>
    </section>
  @endfor
  <nav class="tabs" aria-label="Views">
    <a href="${home}" aria-current="${frame.path().lastIndexOf('/') == 5 ? "page" : "false"}">Grid</a>
    @for(String tab : List.of("Graph", "Calendar", "Durations", "Versions"))
      !{String path = home + "/" + tab.toLowerCase(Locale.ROOT);}
      <a href="${path}" aria-current="${frame.current(path)}">${tab}</a>
    @endfor
    <a href="${Links.to("/events", "dag", dag.dagId())}">Events</a>
  </nav>
  ${body}
`)
