@import dev.belfry.console.pages.Show
@param String state
@param String href
@param String what
<a class="mark ${state}" href="${href}" title="${what}: ${Show.words(state)}" aria-label="${what}: ${Show.words(state)}">${Show.glyph(state)}</a>
