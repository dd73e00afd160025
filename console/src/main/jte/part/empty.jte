@import gg.jte.Content
@param String title
@param Content hint
<p class="empty"><strong>${title}</strong>${hint}</p>
