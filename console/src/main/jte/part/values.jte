@import dev.belfry.console.pages.Show
@param String prefix
@param String json
@for(var given : Show.entries(json).entrySet())<div><dt>${prefix}.${given.getKey()}</dt><dd><code>${given.getValue()}</code></dd></div>@endfor
