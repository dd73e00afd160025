@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.RunInfo
@import dev.belfry.console.query.RunQueries.ExecutionInfo
@import dev.belfry.console.query.RunQueries.RepairInfo
@import dev.belfry.console.query.WaitQueries.Place
@import dev.belfry.text.Spelling
@import java.util.List
@param RunInfo run
@param List<ExecutionInfo> executions
@param List<RepairInfo> repairs
@param List<String> formerTasks
@param String zone
@if(!executions.isEmpty())
  <section class="card scroll" id="executions">
    <table>
      <thead><tr><th>Execution</th><th>Started</th><th>Ended as</th><th>Took</th><th>Started on version</th></tr></thead>
      <tbody>
        @for(int index = 0; index < executions.size(); index++)
          !{ExecutionInfo execution = executions.get(index);}
          <tr>
            <th>${index + 1}</th>
            <td>${Show.time(execution.startDate(), zone)}</td>
            <td>@template.part.badge(execution.state())@if(execution.cause().equals("operator")) <span class="soft">by an operator</span>@endif</td>
            <td>${Show.between(execution.startDate(), execution.endDate())}</td>
            <td><a href="${Links.version(run.dagId(), execution.dagVersion())}">${execution.dagVersion()}</a></td>
          </tr>
        @endfor
      </tbody>
    </table>
  </section>
@endif
<section class="card" id="repairs">
  <header><h2>What operators did</h2></header>
  <table>
    <tbody>@for(RepairInfo repair : repairs)<tr><td class="soft">${Show.time(repair.occurredAt(), zone)}</td><td class="wide">${Show.repair(repair)}</td></tr>@endfor</tbody>
  </table>
  @if(!formerTasks.isEmpty())
    <footer>
      ${Spelling.count(formerTasks.size(), "task")} ran on an earlier version only:
      @template.part.places(formerTasks.stream().limit(50).map(task -> new Place(run.dagId(), run.runId(), task)).toList(), run.dagId(), run.runId())
    </footer>
  @endif
</section>
