@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.RunInfo
@param RunInfo run
@template.part.badge(run.state())
@if(run.wasLate()) <span class="badge late" title="${Show.misses(run)}"><span aria-hidden="true">!</span> late</span>@endif
@if(run.repaired() && !run.state().equals("cancelled")) <span class="badge">${run.hasEnded() && run.cause().equals("operator") ? "marked" : run.executions() > 1 ? "rerun" : "repaired"}</span>@endif
