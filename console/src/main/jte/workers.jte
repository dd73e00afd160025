@import dev.belfry.console.pages.Deed
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.query.StatusQueries.PoolInfo
@import dev.belfry.console.query.StatusQueries.QueueInfo
@import dev.belfry.console.query.StatusQueries.WorkerInfo
@import java.util.List
@param Frame frame
@param List<WorkerInfo> workers
@param List<QueueInfo> queues
@param List<PoolInfo> pools
@template.part.layout(frame = frame, title = "Workers", body = @`
  <h1>Workers, queues and pools</h1>
  <section class="card scroll">
    @if(workers.isEmpty())
      @template.part.empty(title = "No worker has been heard of", hint = @`Start one with <code>belfry task-worker</code> or <code>belfry callback-worker</code>.`)
    @else
      <table>
        <thead><tr><th>Worker</th><th>State</th><th>Runs</th><th>Queues</th><th>Busy slots</th><th>Last heard</th></tr></thead>
        <tbody>
          @for(WorkerInfo worker : workers)
            <tr data-key="${worker.name()}">
              <th><span class="id">${worker.name()}</span></th>
              <td>
                @if(!worker.alive())<span class="badge failed">✕ silent</span>
                @elseif(worker.draining())<span class="badge running">draining</span>
                @else<span class="badge success">✓ alive</span>@endif
                @if(worker.clockSkewMs() != 0)
                  Its clock is ${Math.abs(worker.clockSkewMs()) / 1000} s ${worker.clockSkewMs() > 0 ? "ahead" : "behind"}.
                @endif
              </td>
              <td>${worker.role()}</td>
              <td><span class="id">${String.join(", ", worker.queues())}</span></td>
              <td>${worker.slots() == 0 || !worker.alive() ? "–" : worker.busy() + " of " + worker.slots()}</td>
              <td>@template.part.ago(worker.seenAt())</td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
  </section>
  @if(!queues.isEmpty())
    <section class="card scroll" id="queues">
      <table>
        <thead><tr><th>Queue</th><th>Runs with a task waiting</th><th>Task workers</th><th>Slots</th><th>Callback workers</th></tr></thead>
        <tbody>
          @for(QueueInfo queue : queues)
            <tr data-key="${queue.name()}">
              <th><span class="id">${queue.name()}</span></th>
              <td>${queue.waitingRuns()}</td>
              <td>@if(queue.starves())<span class="badge failed">✕ none</span>@else${queue.taskWorkers()}@endif</td>
              <td>${queue.slots()}</td>
              <td>${queue.callbackWorkers()}</td>
            </tr>
          @endfor
        </tbody>
      </table>
    </section>
  @endif
  <section class="card scroll" id="pools">
    @if(pools.isEmpty())
      @template.part.empty(title = "No pools", hint = @`A pool limits tasks across DAGs: <code>belfry pool NAME SLOTS</code>.`)
    @else
      <table>
        <thead><tr><th>Pool</th><th>In use</th><th>Waiting</th><th>Held by</th><th>Slots</th></tr></thead>
        <tbody>
          @for(PoolInfo pool : pools)
            <tr data-key="${pool.name()}">
              <th><span class="id">${pool.name()}</span></th><td>${pool.used()}</td><td>${pool.waiting()}</td>
              <td><span class="id">@template.part.places(pool.holders())@if(pool.used() > pool.holders().size()) <span class="soft">${pool.used() - pool.holders().size()} not named</span>@endif</span></td>
              <td>
                @if(frame.visitor().mayChange())
                  <form class="row whole" method="post" action="${Deed.POOL.path()}">
                    <input type="hidden" name="csrf" value="${frame.visitor().csrf()}">
                    <input type="hidden" name="pool" value="${pool.name()}">
                    <input type="hidden" name="back" value="/workers">
                    <input class="small" type="number" name="slots" min="0" required value="${pool.slots()}" placeholder="not set" aria-label="Slots of ${pool.name()}">
                    <button class="small" name="confirm" value="yes">${Deed.POOL.label}</button>
                  </form>
                @else
                  ${pool.slots() == null ? "not set" : String.valueOf(pool.slots())}
                @endif
              </td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
  </section>
`)
