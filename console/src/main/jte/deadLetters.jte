@import dev.belfry.console.pages.ActionPages.Deed
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import dev.belfry.console.query.Page
@import dev.belfry.console.query.StatusQueries.DeadLetterInfo
@param Frame frame
@param Page<DeadLetterInfo> letters
@template.part.layout(frame = frame, title = "Dead letters", body = @`
  <h1>Dead letters</h1>
  <section class="card">
    @if(letters.items().isEmpty())
      @template.part.empty(title = "No dead letters", hint = @`A callback that uses up its retries is kept here until someone retries it.`)
    @else
      <div class="scroll">
        <table>
          <thead><tr><th>DAG</th><th>Callback</th><th>Attempts</th><th>Died</th><th><span class="unseen">Retry</span></th></tr></thead>
          <tbody>
            @for(DeadLetterInfo letter : letters.items())
              <tr>
                <th><a href="${Links.run(letter.dagId(), letter.runId())}">${letter.dagId()}</a></th>
                <td class="wide">${letter.callback()} <small>${letter.error()}</small></td>
                <td>${letter.attempts()}</td>
                <td>@template.part.ago(letter.diedAt())</td>
                <td>@template.part.atOnce(frame, Deed.RETRY, letter.dagId(), letter.callbackId(), "small")</td>
              </tr>
            @endfor
          </tbody>
        </table>
      </div>
    @endif
    @template.part.pager(frame, letters)
  </section>
`)
