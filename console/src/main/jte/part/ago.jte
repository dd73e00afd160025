@import dev.belfry.console.pages.Show
@import java.time.Instant
@param Instant time
@if(time == null)<span class="soft">–</span>@else<time datetime="${time.toString()}" title="${Show.time(time, "UTC")} UTC">${Show.relative(time)}</time>@endif
