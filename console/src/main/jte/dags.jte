@import dev.belfry.console.pages.Deed
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import dev.belfry.console.query.DagQueries.DagInfo
@import dev.belfry.console.query.Page
@import dev.belfry.console.query.RunInfo
@import java.util.List
@import java.util.Map
@import org.apache.commons.lang3.StringUtils
@param Frame frame
@param Page<DagInfo> dags
@param Map<String, List<RunInfo>> recent
@template.part.layout(frame = frame, title = "DAGs", body = @`
  <header class="row spread">
    <h1>DAGs</h1>
    <form class="row" role="search">
      @for(String filter : List.of("owner", "tag"))
        @if(!frame.param(filter).isEmpty())
          <input type="hidden" name="${filter}" value="${frame.param(filter)}">
          <a class="badge" href="${frame.with(filter, null)}" aria-label="Remove the filter by ${filter}">${filter}: ${frame.param(filter)} ✕</a>
        @endif
      @endfor
      <input type="search" name="q" value="${frame.param("q")}" placeholder="Search name, owner or tag" aria-label="Search name, owner or tag">
    </form>
  </header>
  <section class="card">
    @if(dags.items().isEmpty())
      @template.part.empty(title = frame.query().isEmpty() ? "No DAG is published" : "No DAG matches", hint = @`Publish one with <code>belfry publish FILE</code>.`)
    @else
      <div class="scroll">
        <table>
          <thead><tr><th>DAG</th><th>Recent runs</th><th>Schedule</th><th>Next slot</th><th>Owner</th><th><span class="unseen">Pause or resume</span></th></tr></thead>
          <tbody>
            @for(DagInfo dag : dags.items())
              <tr data-key="${dag.dagId()}">
                <th class="wide">
                  <a href="${Links.dag(dag.dagId())}">${dag.dagId()}</a>
                  @if(!dag.rejectedErrors().isEmpty()) <span class="badge rejected" title="${dag.rejectedErrors().get(0)}">last edit rejected</span>@endif
                  @for(String tag : dag.tags()) <a class="badge" href="${frame.with("tag", tag)}">${tag}</a>@endfor
                  <small>${StringUtils.abbreviate(dag.description(), 160)}</small>
                </th>
                <td>
                  <div class="marks">
                    @for(RunInfo run : recent.getOrDefault(dag.dagId(), List.of()))
                      @template.part.runMark(run)
                    @else
                      <span class="soft">none yet</span>
                    @endfor
                  </div>
                </td>
                <td><span class="id">${StringUtils.abbreviate(dag.schedule(), 36)} <small>${dag.timezone()}</small></span></td>
                <td>@if(dag.paused())@template.part.badge("paused")@else@template.part.ago(dag.nextRunAfter())@endif</td>
                <td>@if(dag.owner() != null)<a class="id short" href="${frame.with("owner", dag.owner())}">${dag.owner()}</a>@endif</td>
                <td>@template.part.atOnce(frame = frame, deed = dag.paused() ? Deed.RESUME : Deed.PAUSE, dag = dag.dagId(), size = "small")</td>
              </tr>
            @endfor
          </tbody>
        </table>
      </div>
    @endif
    @template.part.pager(frame, dags, "DAG")
  </section>
`)
