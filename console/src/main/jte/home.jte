@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.pages.WorkList
@import dev.belfry.console.query.Attention
@import dev.belfry.console.query.RunInfo
@import dev.belfry.console.query.Trouble
@import dev.belfry.text.Spelling
@import java.util.List
@import java.util.Map
@import org.apache.commons.lang3.StringUtils
@param Frame frame
@param WorkList work
@param List<RunInfo> runs
@template.part.layout(frame = frame, title = "Home", body = @`
  <header class="row spread">
    <h1>${work.heading()}</h1>
    <div class="row">
      @for(var role : List.of(Map.entry("scheduler", work.schedulers()), Map.entry("task worker", work.health().taskWorkers()), Map.entry("callback worker", work.health().callbackWorkers())))
        !{String tone = role.getValue() > 0 ? "success" : "failed";}
        <a class="badge ${tone}" href="/workers">${Show.glyph(tone)} ${Spelling.count(role.getValue(), role.getKey())}</a>
      @endfor
    </div>
  </header>
  @for(String missing : work.missing())<p class="note failed" role="alert">${missing}</p>@endfor
  <div class="tiles">
    @for(var count : work.counts().entrySet())
      <a class="card tile ${count.getValue() == 0 ? "none" : count.getKey().word()}" href="${Links.all(count.getKey(), null)}"><b>${Show.number(count.getValue())}</b>${count.getKey().label}</a>
    @endfor
  </div>
  @if(!work.rejected().items().isEmpty())
    <section class="card" id="rejected">
      <header class="row spread"><h2>Broken files and rejected documents</h2><a href="${Links.all(Trouble.REJECTED, null)}">See all ${Show.number(work.rejected().total())}</a></header>
      @template.part.items(Trouble.REJECTED, work.rejected().items())
    </section>
  @endif
  @if(work.lines().total() > 0)
    <section class="card" id="work">
      <header><h2>By DAG <span class="soft">failed, late and skipped count for a day</span></h2></header>
      <div class="scroll">
        <table>
          <tbody>
            @for(WorkList.Line line : work.lines().items())
              !{Attention.Item item = line.newest();}
              <tr data-key="${item.dagId()}">
                <th class="wide">
                  <a href="${Links.dag(item.dagId())}">${item.dagId()}</a>
                  <small>@if(item.runId() != null)<a href="${Links.run(item.dagId(), item.runId())}">${item.runId()}</a>: @endif${StringUtils.abbreviate(item.text(), 300)}</small>
                </th>
                <td>
                  <div class="row counts">
                    @for(var count : line.counts().entrySet())
                      <a class="badge ${count.getKey().word()}" data-key="${count.getKey().word()}" href="${Links.all(count.getKey(), item.dagId())}">${count.getKey().label} ${Show.number(count.getValue())}</a>
                    @endfor
                  </div>
                </td>
                <td>@template.part.ago(item.at())</td>
              </tr>
            @endfor
          </tbody>
        </table>
      </div>
      @template.part.pager(frame, work.lines(), "DAG")
    </section>
  @endif
  <section class="card" id="latest">
    <header class="row spread"><h2>Latest runs</h2><a href="/runs">See all</a></header>
    @if(runs.isEmpty())
      @template.part.empty(title = "No runs yet", hint = @`Publish a DAG with <code>belfry publish FILE</code>, then trigger it or wait for its first slot.`)
    @else
      @template.part.runTable(runs)
    @endif
  </section>
`)
