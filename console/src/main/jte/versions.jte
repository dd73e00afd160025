@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Pages.DagHeading
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.DagQueries.VersionInfo
@import dev.belfry.console.query.Page
@param Frame frame
@param DagHeading heading
@param Page<VersionInfo> versions
@template.part.dagLayout(frame = frame, heading = heading, body = @`
  @for(VersionInfo version : versions.items())
    <details class="card" open="${version.dagVersion() == heading.dag().dagVersion()}">
      <summary><b>Version ${version.dagVersion()}</b> @if(version.publishedAt() != null)<span class="soft">published ${Show.time(version.publishedAt(), heading.dag().timezone())}</span>@endif</summary>
      <pre>${version.document()}</pre>
    </details>
  @endfor
  @template.part.pager(frame, versions)
`)
