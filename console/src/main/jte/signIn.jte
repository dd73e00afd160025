@import org.apache.commons.lang3.StringUtils
@param String message
@param String style
@param String nonce
@param String next
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>Sign in · Belfry</title>
  <link rel="icon" href="data:,">
  $unsafe{"<style nonce=\"" + nonce + "\">" + style + "</style>"}
</head>
<body>
  <main>
    <form class="card padded form door" method="post" action="/login">
      @template.part.brand()
      <p role="alert">${StringUtils.capitalize(message)}.</p>
      <input type="hidden" name="next" value="${next}">
      <label>Token <input type="password" name="token" autocomplete="current-password" required autofocus> <small>It is <code>console.token</code> in <code>client.properties</code>.</small></label>
      <button class="primary">Sign in</button>
    </form>
  </main>
</body>
</html>
