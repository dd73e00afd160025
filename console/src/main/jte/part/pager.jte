@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.Page
@param Frame frame
@param Page<?> page
@param String noun
@if(!page.items().isEmpty() || page.previousCursor() != null)
  <footer class="row spread pager">
    <p class="soft">${Show.total(page, noun)}</p>
    <div class="row">
      @if(page.previousCursor() != null)
        <a class="button small" data-key="first" href="${frame.with()}">First</a>
        <a class="button small" data-key="previous" href="${frame.with("cursor", page.previousCursor())}">Previous</a>
      @endif
      @if(page.nextCursor() != null)<a class="button small" data-key="next" href="${frame.with("cursor", page.nextCursor())}">Next</a>@endif
    </div>
  </footer>
@endif
