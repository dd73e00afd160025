@import dev.belfry.console.pages.Frame
@import dev.belfry.console.query.Page
@import dev.belfry.schemas.Event
@import dev.belfry.schemas.Topic
@import java.time.Instant
@param Frame frame
@param Page<Event> events
!{boolean following = frame.param("until").isEmpty() && frame.param("offset").isEmpty();}
@template.part.layout(frame = frame, title = "Events", live = following, body = @`
  <header class="row spread">
    <h1>Events</h1>
    <form class="row" role="search">
      <input type="search" name="dag" value="${frame.param("dag")}" placeholder="A DAG's id" aria-label="A DAG's id">
      <select name="type" aria-label="Type">
        <option value="">All types</option>
        @for(Topic topic : Topic.events())<option selected="${topic.type().getSimpleName().equals(frame.param("type"))}">${topic.type().getSimpleName()}</option>@endfor
      </select>
      <button>Filter</button>
    </form>
  </header>
  <section class="card">
    <header class="row spread">
      <p class="soft">${following ? "Following" : "Standing still"}, newest first. Times are in UTC.</p>
      <a class="button small" href="${frame.with("until", following ? Instant.now() : null)}">${following ? "Hold still" : "Follow"}</a>
    </header>
    @if(events.items().isEmpty())
      @template.part.empty(title = "No events", hint = @`Events appear here as they happen.`)
    @else
      @template.part.eventTable(events.items(), true)
    @endif
    @template.part.pager(frame, events)
  </section>
`)
