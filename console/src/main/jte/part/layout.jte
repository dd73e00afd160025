@import dev.belfry.console.pages.Frame
@import gg.jte.Content
@param Frame frame
@param String title
@param boolean live = true
@param String still = null
@param Content body
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Belfry</title>
  <link rel="icon" href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 20 20'%3E%3Cpath fill='%233a56d4' d='M10 1a6 6 0 0 0-6 6v4l-2 3v1h16v-1l-2-3V7a6 6 0 0 0-6-6M7.5 16.5a2.5 2.5 0 0 0 5 0'/%3E%3C/svg%3E">
  <link rel="stylesheet" href="/console.css">
  <script src="/console.js" defer></script>
</head>
<body>
  <a class="skip" href="#main">Skip to the content</a>
  <header class="top">
    @template.part.brand()
    <nav aria-label="Sections">
      <a href="/" aria-current="${frame.current("/")}">Home</a>
      <a href="/dags" aria-current="${frame.current("/dags")}">DAGs</a>
      <a href="/runs" aria-current="${frame.current("/runs")}">Runs</a>
      <a href="/events" aria-current="${frame.current("/events")}">Events</a>
      <a href="/workers" aria-current="${frame.current("/workers")}">Workers</a>
      <a href="/dead-letters" aria-current="${frame.current("/dead-letters")}">Dead letters</a>
    </nav>
    <form class="row" method="post" action="/logout">
      @if(!frame.visitor().mayChange())<span class="badge">read only</span>@endif
      <button class="quiet">Sign out</button>
    </form>
  </header>
  <p id="pulse" role="status" hidden></p>
  @if(frame.notice() != null)
    <p id="notice" class="note ${frame.notice().tone()}" role="status"><span><b>${frame.notice().heading()}:</b> ${frame.notice().text()}.</span></p>
  @endif
  <main id="main" data-live="${String.valueOf(live && still == null)}" data-still="${still}">
    @if(frame.percentRead() < 100)
      <div id="reading" class="note running" role="status">
        <p>Reading the history: ${frame.percentRead()}% done. Until then these pages are incomplete.</p>
        <progress max="100" value="${frame.percentRead()}"></progress>
      </div>
    @endif
    @if(frame.doubt() != null)<p id="doubt" class="note failed" role="alert">${frame.doubt()}</p>@endif
    ${body}
  </main>
</body>
</html>
