@import dev.belfry.console.pages.DurationChart
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Pages.DagHeading
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.RunQueries.RunInfo
@import dev.belfry.model.text.Durations
@import dev.belfry.text.Spelling
@param Frame frame
@param DagHeading heading
@param DurationChart chart
@template.part.dagLayout(frame = frame, heading = heading, body = @`
  <section class="card">
    @if(chart.runs().isEmpty())
      @template.part.empty(title = "No runs yet", hint = @`Their durations show here, against the mean and the SLA.`)
    @else
      <header><h2>The last ${Spelling.count(chart.runs().size(), "run")} <span class="soft">by logical date</span></h2></header>
      <div class="plot">
        <svg class="chart">
          @for(var tick : chart.ticks())
            <line class="rule" x2="100%" y1="${chart.y(tick)}" y2="${chart.y(tick)}"/>
            <text x="-8" y="${chart.y(tick)}" dy="4" text-anchor="end">${Durations.format(tick)}</text>
          @endfor
          @for(int index = 0; index < chart.runs().size(); index++)
            !{RunInfo run = chart.runs().get(index);}
            <a class="${run.state()}" href="${Links.run(run.dagId(), run.runId())}">
              <title>${run.runId()}: ${run.state()}, ${Durations.format(run.duration())}</title>
              <rect class="bar" x="${chart.x(index)}" y="${chart.y(run.duration())}" width="${chart.barWidth()}" height="${chart.height(run.duration())}" rx="2"/>
              <text class="glyph" x="${chart.middle(index)}" y="100%" dy="3">${Show.glyph(run.state())}</text>
              @if(chart.isDated(index))<text x="${chart.x(index)}" y="100%" dy="24">${Show.time(run.logicalDate(), heading.dag().timezone()).substring(5, 16)}</text>@endif
            </a>
          @endfor
          @for(var line : chart.lines().entrySet())
            !{boolean left = line.getKey().equals("mean");}
            <line class="promise ${line.getKey()}" x2="100%" y1="${chart.y(line.getValue())}" y2="${chart.y(line.getValue())}"/>
            <text class="label" x="100%" dx="${left ? -90 : 0}" text-anchor="end" y="${chart.y(line.getValue())}" dy="-5">${line.getKey()} ${Durations.format(line.getValue())}</text>
          @endfor
        </svg>
      </div>
    @endif
  </section>
`)
