@import dev.belfry.console.pages.Frame
@import dev.belfry.console.query.Page
@import dev.belfry.schemas.Event
@import dev.belfry.client.Topic
@import java.time.Instant
@import java.util.List
@param Frame frame
@param Page<Event> list
@param String dagId
@param String zone
@param String problem
!{boolean following = frame.param("until").isEmpty() && list.previousCursor() == null && problem.isEmpty();}
@template.part.layout(frame = frame, title = "Events", still = following ? null : "Standing still.", body = @`
  <header class="row spread">
    <h1>Events@if(!dagId.isEmpty()) of ${dagId}@endif</h1>
    <a class="button" href="${frame.with("until", following ? Instant.ofEpochMilli(System.currentTimeMillis()) : null)}">${following ? "Hold still" : "Follow"}</a>
  </header>
  <form class="row filters" role="search">
    @template.part.dagBox(frame)
    <select name="type" aria-label="Type">
      <option value="">All types</option>
      @for(Topic topic : Topic.events())<option selected="${topic.type().getSimpleName().equals(frame.param("type"))}">${topic.type().getSimpleName()}</option>@endfor
    </select>
    @template.part.stateBox(frame, List.of("pending", "queued", "running", "up_for_retry", "success", "failed", "skipped", "upstream_failed", "cancelled"))
    @template.part.timeBox(frame, "since", "Since")
    @template.part.timeBox(frame, "until", "Until")
    <button>Filter</button>
    <span class="soft">Times are in ${zone}.</span>
  </form>
  @template.part.problem(problem)
  @if(problem.isEmpty())
    <section class="card">
      @if(list.items().isEmpty())
        @template.part.empty(title = frame.query().isEmpty() ? "No events yet" : "No event matches", hint = @`Events appear here as they happen, newest first.`)
      @else
        @template.part.eventTable(list.items(), zone, true)
      @endif
      @template.part.pager(frame, list, "event")
    </section>
  @endif
`)
