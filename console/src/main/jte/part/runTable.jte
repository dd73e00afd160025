@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.RunInfo
@import java.util.List
@param List<RunInfo> runs
@param String zone = null
<div class="scroll">
  <table>
    <thead><tr><th>DAG</th><th class="wide">Run</th>@if(zone != null)<th>Logical date</th>@endif<th>State</th><th>Started</th><th>Took</th></tr></thead>
    <tbody>
      @for(RunInfo run : runs)
        <tr data-key="${run.dagId()}/${run.runId()}">
          <th><a class="id" href="${Links.dag(run.dagId())}">${run.dagId()}</a></th>
          <td class="wide"><a href="${Links.run(run.dagId(), run.runId())}">${run.runId()}</a></td>
          @if(zone != null)<td class="soft">${Show.time(run.logicalDate(), zone)}</td>@endif
          <td>@template.part.runBadges(run)</td>
          <td>@template.part.ago(run.startDate())</td>
          <td>${Show.took(run)}</td>
        </tr>
      @endfor
    </tbody>
  </table>
</div>
