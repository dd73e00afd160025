<a class="brand" href="/"><svg width="20" height="20" aria-hidden="true"><path d="M10 1a6 6 0 0 0-6 6v4l-2 3v1h16v-1l-2-3V7a6 6 0 0 0-6-6M7.5 16.5a2.5 2.5 0 0 0 5 0"/></svg>Belfry</a>
