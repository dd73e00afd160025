@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.WaitQueries.Place
@import java.util.List
@param List<Place> places
@param String dagId = ""
@param String runId = null
@for(int index = 0; index < places.size(); index++)${index == 0 ? "" : ", "}<a href="${Links.of(places.get(index))}">${Show.place(places.get(index), dagId, runId)}</a>@endfor
