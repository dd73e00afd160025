@import dev.belfry.console.pages.DagPages
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Show
@import dev.belfry.console.pages.VersionChange
@import dev.belfry.console.query.DagQueries.Published
@import dev.belfry.console.query.Page
@param Frame frame
@param DagPages.Heading heading
@param Page<Published> versions
@param VersionChange change
@template.part.dagLayout(frame = frame, heading = heading, body = @`
  <div class="split">
    <nav class="card" aria-label="Versions">
      @for(Published version : versions.items())
        <a class="choice" data-key="${version.dagVersion()}" href="${frame.with("version", version.dagVersion(), "against", null, "cursor", frame.param("cursor"))}" aria-current="${String.valueOf(version.dagVersion() == change.version())}">
          <b>Version ${version.dagVersion()}</b> @if(version.publishedAt() != null)<span class="soft">${Show.time(version.publishedAt(), heading.dag().timezone())}</span>@endif
        </a>
      @endfor
      @template.part.pager(frame, versions, "version")
    </nav>
    <section class="card" data-key="${change.version()}">
      <header class="row spread">
        <h2>Version ${change.version()}</h2>
        @if(heading.dag().dagVersion() > 1)
          <form class="row">
            <input type="hidden" name="version" value="${change.version()}">
            <label class="soft">against version <input class="small" type="number" name="against" min="1" max="${heading.dag().dagVersion()}" value="${change.earlier() == 0 ? null : String.valueOf(change.earlier())}"></label>
            <button class="small">Compare</button>
          </form>
        @endif
      </header>
      @if(change.diff().isEmpty())
        <p class="padded soft">${change.whyNoDiff()}</p>
      @else
        <pre class="diff">@for(String line : change.diff())<span class="${VersionChange.toneOf(line)}">${line}</span>@endfor</pre>
      @endif
      @if(change.text() != null)<details open="${change.diff().isEmpty()}"><summary>The whole document</summary><pre>${change.text()}</pre></details>@endif
    </section>
  </div>
`)
