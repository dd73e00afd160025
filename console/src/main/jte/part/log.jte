@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.LogView
@import dev.belfry.console.pages.Screen
@param Frame frame
@param LogView view
@param int attempt
!{String stay = frame.with("attempt", attempt, "page", view.page());}
@if(view.log().hasLostItsStart() && !view.hasEarlier())<p class="padded soft" data-key="lost">The start of this log is past its retention.</p>@endif
@if(view.log().isOverTheLimit())<p class="padded soft" data-key="over">This log is over the limit of 10 MB, so parts of it may be left out. A search for <code>[belfry]</code> finds where.</p>@endif
<div id="log" class="log" tabindex="0" role="log" data-stay="${stay}" data-ends="${!view.hasLater()}">
  <pre>@for(LogView.Part part : view.parts())<span id="${part.key()}">@for(Screen.Span span : part.spans())@if(span.style().isEmpty())${span.text()}@else<span class="${span.style()}">${span.text()}</span>@endif@endfor</span>@endfor</pre>
</div>
@if(view.hasEarlier() || view.hasLater())
  <footer class="row spread">
    <p class="soft">${view.position()}</p>
    <div class="row">
      @if(view.hasEarlier())
        <a class="button small" data-key="start" href="${frame.with("attempt", attempt, "page", view.log().firstPage(), "at", null)}">Start</a>
        <a class="button small" data-key="earlier" href="${frame.with("attempt", attempt, "page", view.earlier(), "at", null)}#end">Earlier</a>
      @endif
      @if(view.hasLater())
        <a class="button small" data-key="later" href="${frame.with("attempt", attempt, "page", view.later(), "at", null)}">Later</a>
        <a class="button small" data-key="end" href="${frame.with("attempt", attempt, "page", null, "at", null)}">End</a>
      @endif
    </div>
  </footer>
@endif
