@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.RunInfo
@param RunInfo run
!{String words = run.runId() + ": " + run.state() + (run.wasLate() ? ", " + Show.misses(run) : "");}
<a class="mark ${run.state()}${run.wasLate() ? " was-late" : ""}" data-key="${run.runId()}" href="${Links.run(run.dagId(), run.runId())}" title="${words}" aria-label="${words}">${Show.glyph(run.state())}</a>
