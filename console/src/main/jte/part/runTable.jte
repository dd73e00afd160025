@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.RunInfo
@import java.util.List
@param List<RunInfo> runs
<div class="scroll">
  <table>
    <thead><tr><th>DAG</th><th class="wide">Run</th><th>State</th><th>Started</th><th>Took</th></tr></thead>
    <tbody>
      @for(RunInfo run : runs)
        <tr data-key="${run.dagId()}/${run.runId()}">
          <th><a class="id" href="${Links.dag(run.dagId())}">${run.dagId()}</a></th>
          <td class="wide"><a href="${Links.run(run.dagId(), run.runId())}">${run.runId()}</a></td>
          <td>@template.part.runBadges(run)</td>
          <td>@template.part.ago(run.startDate())</td>
          <td>${Show.took(run)}</td>
        </tr>
      @endfor
    </tbody>
  </table>
</div>
