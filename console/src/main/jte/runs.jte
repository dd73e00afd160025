@import dev.belfry.console.pages.Deed
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import dev.belfry.console.query.Page
@import dev.belfry.console.query.RunInfo
@import java.util.List
@param Frame frame
@param Page<RunInfo> list
@param String dagId
@param String zone
@param String problem
@template.part.layout(frame = frame, title = "Runs", live = problem.isEmpty(), body = @`
  <header class="row spread">
    <h1>Runs@if(!dagId.isEmpty()) of ${dagId}@endif</h1>
    @if(frame.visitor().mayChange() && !dagId.isEmpty())
      <a class="button" href="${Links.to(Deed.CLEAR_RANGE.path(), "dag", dagId, "from", frame.param("from"), "to", frame.param("to"), "back", frame.here())}">${Deed.CLEAR_RANGE.label}…</a>
    @endif
  </header>
  <form class="row filters" role="search">
    @template.part.dagBox(frame)
    @template.part.stateBox(frame, List.of("queued", "running", "success", "failed", "cancelled"))
    @template.part.timeBox(frame, "from", "From logical date")
    @template.part.timeBox(frame, "to", "To logical date")
    <button>Filter</button>
    <span class="soft">The range is of logical dates, in ${zone}.</span>
  </form>
  @template.part.problem(problem)
  @if(problem.isEmpty())
    <section class="card">
      @if(list.items().isEmpty())
        @template.part.empty(title = frame.query().isEmpty() ? "No runs yet" : "No run matches", hint = @`Runs appear here as they are created.`)
      @else
        @template.part.runTable(list.items(), zone)
      @endif
      @template.part.pager(frame, list, "run")
    </section>
  @endif
`)
