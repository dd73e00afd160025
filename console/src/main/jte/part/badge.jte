@import dev.belfry.console.pages.Show
@param String state
<span class="badge ${state}"><span aria-hidden="true">${Show.glyph(state)}</span> ${Show.words(state)}</span>
