<?xml version="1.0" encoding="UTF-8"?>
<orders>
  <order id="7001">
    <date>2026-03-02</date>
    <customer>Łąka i Syn</customer>
    <items>
      <item sku="HNG-60"><quantity>24</quantity><price>3.45</price></item>
      <item sku="BLT-M8"><quantity>400</quantity><price>0.12</price></item>
    </items>
  </order>
  <order id="7002">
    <date>2026-03-03</date>
    <customer>Harbour Joinery</customer>
    <items>
      <item sku="CLP-20"><quantity>3</quantity><price>18.00</price></item>
    </items>
  </order>
</orders>
