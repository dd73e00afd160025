@import dev.belfry.console.pages.Frame
@param Frame frame
@param String name
@param String label
<input class="time" name="${name}" value="${frame.param(name)}" placeholder="${label}" aria-label="${label}" autocomplete="off">
