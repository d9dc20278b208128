// Appended to the page by web_test.cpp: drops its files, and writes what the page then shows.

"use strict";
/* global testFiles */

(async () => {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of testFiles) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  const until = async (condition) => {
    while (!condition()) await new Promise((resolve) => setTimeout(resolve, 10));
  };
  await until(() => document.querySelector("#status").textContent.startsWith("Converted"));

  const odd = document.querySelector(".names:not([hidden]) .encoding");
  odd.value = "cp1252";
  odd.dispatchEvent(new Event("change"));
  await until(() => !odd.isConnected);

  const cards = Array.from(document.querySelectorAll("article"), (card) => ({
    text: card.querySelector(".text").value,
    shown: card.textContent,
    images: card.querySelectorAll("img").length,
  }));
  console.log(`RESULT ${JSON.stringify(cards)} END`);
})();
