@import dev.belfry.console.pages.DagPages
@import dev.belfry.console.pages.DurationChart
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.RunInfo
@import dev.belfry.model.text.Durations
@import dev.belfry.text.Spelling
@import java.time.Duration
@param Frame frame
@param DagPages.Heading heading
@param DurationChart chart
@template.part.dagLayout(frame = frame, heading = heading, body = @`
  <section class="card">
    @if(chart.bars().isEmpty())
      @template.part.empty(title = "No runs yet", hint = @`Their durations show here, against the mean and the SLA.`)
    @else
      <header><h2>The last ${Spelling.count(chart.bars().size(), "run")} <span class="soft">by logical date, with each rerun on top of its run</span></h2></header>
      <div class="plot">
        <svg class="chart">
          @for(Duration tick : chart.ticks())
            <line class="rule" x2="100%" y1="${chart.y(tick)}" y2="${chart.y(tick)}"/>
            <text x="-8" y="${chart.y(tick)}" dy="4" text-anchor="end">${Durations.format(tick)}</text>
          @endfor
          @for(int index = 0; index < chart.bars().size(); index++)
            !{DurationChart.Bar bar = chart.bars().get(index); RunInfo run = bar.run();}
            <a class="${run.state()}" data-key="${run.runId()}" href="${Links.run(run.dagId(), run.runId())}">
              <title>${run.runId()}: ${run.state()}, ${Show.took(run)}${run.wasLate() ? ", " + Show.misses(run) : ""}</title>
              @for(DurationChart.Block block : bar.blocks())<rect class="bar ${block.state()}${block == bar.blocks().get(0) ? "" : " again"}" x="${chart.x(index)}" y="${chart.top(block)}" width="${chart.barWidth()}" height="${chart.height(block)}" rx="2"/>@endfor
              <text class="glyph" x="${chart.middle(index)}" y="100%" dy="3">${Show.glyph(run.state())}</text>
              @if(run.wasLate())<text class="glyph late" x="${chart.middle(index)}" y="${chart.y(run.duration())}" dy="-5">!</text>@endif
              @if(chart.isDated(index))<text x="${chart.x(index)}" y="100%" dy="24">${Show.time(run.logicalDate(), heading.dag().timezone()).substring(5, 16)}</text>@endif
            </a>
          @endfor
          @for(int index = 0; index < chart.bars().size(); index++)
            !{Duration sla = chart.bars().get(index).sla();}
            @if(sla != null)
              @if(chart.reaches(sla))<line class="limit SLA" x1="${chart.edge(index)}" x2="${chart.edge(index + 1)}" y1="${chart.y(sla)}" y2="${chart.y(sla)}"/>@endif
              @if(chart.startsAnSla(index))<text class="label" x="${chart.edge(index)}" y="${chart.y(sla)}" dy="-5">SLA ${Durations.format(sla)}${chart.reaches(sla) ? "" : " ↑"}</text>@endif
            @endif
          @endfor
          @if(chart.mean() != null)
            <line class="limit mean" x2="100%" y1="${chart.y(chart.mean())}" y2="${chart.y(chart.mean())}"/>
            <text class="label" x="100%" text-anchor="end" y="${chart.y(chart.mean())}" dy="-5">mean ${Durations.format(chart.mean())}</text>
          @endif
        </svg>
      </div>
    @endif
  </section>
`)
