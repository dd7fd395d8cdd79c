export const MARKUP = `
<header>
  <h1>wend</h1>
  <p id="summary"></p>
  <div id="finder">
    <input id="search" type="search" placeholder="Find a level, map or finding" autocomplete="off"
      role="combobox" aria-label="Search" aria-controls="results" aria-expanded="false" aria-keyshortcuts="/">
    <ul id="results" role="listbox" aria-label="Results" hidden></ul>
  </div>
  <button id="theme" aria-label="Switch between light and dark" title="Light or dark">&#9680;</button>
  <details id="unused" hidden><summary class="sign error"></summary><ul id="errors"></ul></details>
</header>
<nav aria-label="Levels and maps">
  <section id="level-list">
    <h3><span>Levels</span><label><input id="only-faulty" type="checkbox"> with problems</label></h3>
    <ul id="levels"></ul>
  </section>
  <section id="map-list">
    <h3><span id="maps-head"></span></h3>
    <ul id="maps"></ul>
  </section>
</nav>
<main>
  <div id="toolbar">
    <button id="overview">Overview</button>
    <b id="map-name"></b>
    <div id="layers" role="group" aria-label="Layers"></div>
  </div>
  <div id="stage">
    <canvas id="map" tabindex="0" role="application" aria-roledescription="map"
      aria-label="Arrow keys pan, plus and minus zoom, and 0 shows it all.
        N and P go through the symbols, and Enter picks the middle."></canvas>
    <div id="zoom">
      <button id="zoom-in" aria-label="Zoom in">+</button>
      <button id="zoom-out" aria-label="Zoom out">&minus;</button>
      <button id="fit" aria-label="Show it all">Fit</button>
    </div>
    <p id="tip" hidden></p>
    <div id="card" role="status"></div>
  </div>
  <div id="key"></div>
  <div id="player" hidden>
    <button id="previous" aria-label="Previous step">Previous</button>
    <button id="play">Play</button>
    <button id="next" aria-label="Next step">Next</button>
    <input id="scrub" type="range" min="0" value="0" aria-label="Frame">
    <output id="frame" aria-live="off"></output>
    <select id="speed" aria-label="Speed">
      <option value="0.25">&frac14;&times;</option>
      <option value="1" selected>1&times;</option>
      <option value="4">4&times;</option>
      <option value="16">16&times;</option>
    </select>
    <select id="plays" aria-label="What to play"></select>
    <p id="caption"></p>
  </div>
</main>
<aside>
  <section id="about">
    <h2 id="name"></h2>
    <p id="file" class="faint"></p>
    <p id="verdict"></p>
    <dl id="notes"></dl>
    <section id="open">
      <h3>What would settle it</h3>
      <ul id="doubts"></ul>
      <ul id="remedies"></ul>
    </section>
    <h3 id="findings-head"></h3>
    <div id="filters" role="group" aria-label="Filters"></div>
    <div id="findings"></div>
    <section id="baseline">
      <h3>Stale in the baseline</h3>
      <ul id="stale" class="faint"></ul>
    </section>
  </section>
  <section id="chosen" hidden>
    <div class="buttons">
      <button id="back">&larr; All findings</button>
      <button id="earlier" aria-label="Previous finding">&uarr;</button>
      <button id="later" aria-label="Next finding">&darr;</button>
    </div>
    <div id="finding" tabindex="-1"></div>
  </section>
  <section id="way">
    <h3 id="way-head"></h3>
    <ol id="steps"></ol>
  </section>
</aside>`;
