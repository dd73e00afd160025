@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.RunQueries.RunInfo
@import java.util.List
@param List<RunInfo> runs
<div class="scroll">
  <table>
    <thead><tr><th>DAG</th><th class="wide">Run</th><th>State</th><th>Started</th><th>Took</th></tr></thead>
    <tbody>
      @for(RunInfo run : runs)
        <tr>
          <th><a href="${Links.dag(run.dagId())}">${run.dagId()}</a></th>
          <td><a href="${Links.run(run.dagId(), run.runId())}">${run.runId()}</a></td>
          <td>@template.part.badge(run.state()) @if(run.slaMissed())@template.part.badge("late")@endif</td>
          <td>@template.part.ago(run.startDate())</td>
          <td>${Show.between(run.startDate(), run.endDate())}</td>
        </tr>
      @endfor
    </tbody>
  </table>
</div>
