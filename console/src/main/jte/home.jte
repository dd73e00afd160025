@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.Attention.Concern
@import dev.belfry.console.query.RunQueries.RunInfo
@import dev.belfry.console.query.Vitals.Health
@import dev.belfry.text.Spelling
@import java.util.List
@import java.util.Map
@param Frame frame
@param Health health
@param List<Concern> concerns
@param List<RunInfo> runs
!{int schedulers = health.schedulers() == null ? 0 : health.schedulers();}
@template.part.layout(frame = frame, title = "Home", body = @`
  <header class="row spread">
    <h1>${concerns.stream().anyMatch(concern -> concern.count() > 0) ? "Needs attention" : "Nothing needs attention"}</h1>
    <div class="row">
      @for(var role : List.of(Map.entry("scheduler", schedulers), Map.entry("task worker", health.taskWorkers()), Map.entry("callback worker", health.callbackWorkers())))
        !{String tone = role.getValue() > 0 ? "success" : "failed";}
        <a class="badge ${tone}" href="/workers">${Show.glyph(tone)} ${Spelling.count(role.getValue(), role.getKey())}</a>
      @endfor
    </div>
  </header>
  @if(schedulers == 0)
    <p class="note failed" role="alert">${health.schedulers() == null ? "Kafka does not answer" : "No scheduler is running"}, so no run starts and no miss is reported. What you see may be out of date.</p>
  @endif
  <div class="tiles">
    @for(Concern concern : concerns)
      <a class="card tile ${concern.count() == 0 ? "none" : concern.kind()}" href="${concern.count() == 0 ? Show.allOf(concern.kind()) : "#" + concern.kind()}"><b>${Show.number(concern.count())}</b>${Show.concern(concern.kind())}</a>
    @endfor
  </div>
  @for(Concern concern : concerns)
    @if(concern.count() > 0)
      <section class="card" id="${concern.kind()}">
        <header class="row spread">
          <h2>${Show.concern(concern.kind())}@if(List.of("failed", "late", "skipped").contains(concern.kind())) <span class="soft">in the last day</span>@endif</h2>
          <a href="${Show.allOf(concern.kind())}">See all</a>
        </header>
        <div class="scroll">
          <table>
            @for(var item : concern.items())
              <tr>
                <th class="wide"><a href="${concern.kind().equals("rejected") ? Links.to("/events", "dag", item.dagId(), "type", "DagChanged") : Links.run(item.dagId(), item.runId())}">${item.dagId()}</a> <small>${item.text()}</small></th>
                <td class="soft">${item.runId()}</td>
                <td>@template.part.ago(item.at())</td>
              </tr>
            @endfor
          </table>
        </div>
      </section>
    @endif
  @endfor
  <section class="card">
    <header class="row spread"><h2>Latest runs</h2><a href="/runs">See all</a></header>
    @if(runs.isEmpty())
      @template.part.empty(title = "No runs yet", hint = @`Publish a DAG with <code>belfry publish FILE</code>, then trigger it or wait for its first slot.`)
    @else
      @template.part.runTable(runs)
    @endif
  </section>
`)
