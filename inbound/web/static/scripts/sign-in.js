// The sign-in link carries its pass in the fragment, which a browser sends to no server.

function signIn() {
  const pass = location.hash.slice(1);
  if (!pass) return;
  history.replaceState(null, "", location.pathname + location.search);
  const field = document.querySelector("#token");
  field.type = "hidden"; // or the browser would offer to save the pass as a password
  field.value = pass;
  field.form.submit();
}

document.querySelector("[name=zone]").value = Intl.DateTimeFormat().resolvedOptions().timeZone;
sessionStorage.removeItem("places"); // rows of a session that has ended
addEventListener("hashchange", signIn);
signIn();
