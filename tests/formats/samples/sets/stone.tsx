<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="stone" tilewidth="16" tileheight="16" tilecount="2" columns="2">
 <tile id="0">
  <properties>
   <property name="matière" value="pierre"/>
  </properties>
 </tile>
 <tile id="1" type="key"/>
</tileset>
