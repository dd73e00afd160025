@import dev.belfry.console.query.TaskQueries.Miss
@import dev.belfry.console.query.TaskQueries.TaskInfo
@import java.util.List
@param TaskInfo task
@param List<Miss> misses
@template.part.badge(task.state())
@if(task.wasMarked()) <span class="badge">marked</span>@elseif(task.state().equals("pending") && task.cause().equals("operator")) <span class="badge">cleared</span>@endif
@for(String kind : misses.stream().map(Miss::kind).distinct().toList()) <span class="badge late"><span aria-hidden="true">!</span> missed its ${kind}</span>@endfor
