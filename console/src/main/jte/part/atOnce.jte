@import dev.belfry.console.pages.Deed
@import dev.belfry.console.pages.Frame
@param Frame frame
@param Deed deed
@param String dag
@param String size = ""
@param String callback = ""
@param String formId = ""
@if(frame.visitor().mayChange())
  <form method="post" action="${deed.path()}">
    <input type="hidden" name="csrf" value="${frame.visitor().csrf()}">
    <input type="hidden" name="dag" value="${dag}">
    <input type="hidden" name="back" value="${frame.here()}">
    @if(!callback.isEmpty())
      <input type="hidden" name="callback" value="${callback}">
      <input type="hidden" name="form" value="${formId}">
    @endif
    <button class="${size}" name="confirm" value="yes" aria-label="${deed.label} ${dag}">${deed.label}</button>
  </form>
@endif
