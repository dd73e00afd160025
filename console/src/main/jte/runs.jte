@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.Page
@import dev.belfry.console.query.RunQueries.RunInfo
@import java.util.List
@param Frame frame
@param Page<RunInfo> runs
@template.part.layout(frame = frame, title = "Runs", body = @`
  <header class="row spread">
    <h1>Runs@if(!frame.param("dag").isEmpty()) of ${frame.param("dag")}@endif</h1>
    <nav class="row" aria-label="Filter by state">
      <a class="badge" href="${frame.with("state", null)}" aria-current="${String.valueOf(frame.param("state").isEmpty())}">all</a>
      @for(String state : List.of("queued", "running", "success", "failed", "cancelled"))
        <a class="badge ${state}" href="${frame.with("state", state)}" aria-current="${String.valueOf(frame.param("state").equals(state))}">${Show.glyph(state)} ${state}</a>
      @endfor
    </nav>
  </header>
  <section class="card">
    @if(runs.items().isEmpty())
      @template.part.empty(title = "No runs", hint = @`Runs appear here as they are created.`)
    @else
      @template.part.runTable(runs.items())
    @endif
    @template.part.pager(frame, runs)
  </section>
`)
