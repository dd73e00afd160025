@import dev.belfry.console.pages.Deed
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import dev.belfry.console.query.Attention
@import dev.belfry.console.query.Page
@import dev.belfry.console.query.Trouble
@param Frame frame
@param Trouble kind
@param Page<Attention.Item> items
!{String dag = frame.param("dag");}
@template.part.layout(frame = frame, title = kind.label, body = @`
  <header class="row spread">
    <h1>${kind.label}@if(kind.fades) in the last day@endif</h1>
    @if(!dag.isEmpty())
      <div class="row">
        <a class="badge" href="${frame.with("dag", null)}" aria-label="Remove the filter by DAG">DAG: ${dag} ✕</a>
        @if(frame.visitor().mayChange() && kind == Trouble.FAILED)<a class="button" href="${Links.to(Deed.CLEAR_RANGE.path(), "dag", dag, "back", frame.here())}">${Deed.CLEAR_RANGE.label}…</a>@endif
        @if(frame.visitor().mayChange() && kind == Trouble.SKIPPED)<a class="button" href="${Links.to(Deed.BACKFILL.path(), "dag", dag)}">${Deed.BACKFILL.label}…</a>@endif
      </div>
    @endif
  </header>
  <section class="card">
    @if(items.items().isEmpty())
      @template.part.empty(title = "Nothing here", hint = @`What has been dealt with is no longer listed. <a href="/events">Events</a> has the whole history.`)
    @else
      @template.part.items(kind, items.items())
    @endif
    @template.part.pager(frame, items, "item")
  </section>
`)
