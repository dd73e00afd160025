@import dev.belfry.console.pages.Deed
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import dev.belfry.console.query.Page
@import dev.belfry.console.query.StatusQueries.DeadLetterInfo
@import dev.belfry.text.Spelling
@import java.util.List
@param Frame frame
@param Page<DeadLetterInfo> list
@param String problem
@template.part.layout(frame = frame, title = "Dead letters", live = problem.isEmpty(), body = @`
  <header class="row spread">
    <h1>Dead letters</h1>
    <div class="row">
      <form class="row" role="search">@template.part.dagBox(frame)</form>
      @if(frame.visitor().mayChange() && !list.items().isEmpty())
        @for(Deed deed : List.of(Deed.RETRY_ALL, Deed.DISCARD_ALL))<a class="button" href="${Links.to(deed.path(), "dag", frame.param("dag"), "back", frame.with())}">${deed.label}…</a>@endfor
      @endif
    </div>
  </header>
  @template.part.problem(problem)
  <section class="card">
    @if(list.items().isEmpty())
      @template.part.empty(title = "No dead letters", hint = @`A callback that uses up its retries is kept here until someone retries or discards it.`)
    @else
      <div class="scroll">
        <table>
          <thead><tr><th>For</th><th>Callback</th><th>After</th><th>Died</th><th><span class="unseen">Retry or discard</span></th></tr></thead>
          <tbody>
            @for(DeadLetterInfo letter : list.items())
              <tr data-key="${letter.callbackId()}">
                <th>
                  <span class="id">
                    <a href="${Links.dag(letter.dagId())}">${letter.dagId()}</a>
                    @if(letter.runId() != null)
                      <small><a href="${Links.run(letter.dagId(), letter.runId())}">${letter.runId()}</a>@if(letter.taskId() != null) / <a href="${Links.task(letter.dagId(), letter.runId(), letter.taskId())}">${letter.taskId()}</a>@endif</small>
                    @endif
                  </span>
                </th>
                <td class="wide">${letter.callback()} <small>${letter.error()}</small></td>
                <td>${Spelling.count(letter.attempts(), "attempt")}</td>
                <td>@template.part.ago(letter.diedAt())</td>
                <td>
                  <div class="row whole">
                    @template.part.atOnce(frame, Deed.RETRY, letter.dagId(), "small", letter.callbackId(), letter.diedAt().toString())
                    @if(frame.visitor().mayChange())<a class="button small" href="${Links.to(Deed.DISCARD.path(), "dag", letter.dagId(), "callback", letter.callbackId(), "back", frame.here())}">${Deed.DISCARD.label}…</a>@endif
                  </div>
                </td>
              </tr>
            @endfor
          </tbody>
        </table>
      </div>
    @endif
    @template.part.pager(frame, list, "dead letter")
  </section>
`)
