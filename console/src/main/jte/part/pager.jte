@import dev.belfry.console.pages.Frame
@import dev.belfry.console.query.Page
@param Frame frame
@param Page<?> page
@if(page.nextOffset() != null || !frame.param("offset").isEmpty())
  <footer class="row">
    @if(!frame.param("offset").isEmpty())<a class="button small" href="${frame.with("offset", null)}">First page</a>@endif
    @if(page.nextOffset() != null)<a class="button small" href="${frame.with("offset", page.nextOffset())}">Next page</a>@endif
  </footer>
@endif
