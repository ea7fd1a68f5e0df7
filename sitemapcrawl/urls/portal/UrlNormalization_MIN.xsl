<?xml version="1.0" encoding="UTF-8"?>
<!-- Keeps the states that say which page and content a portal shows, and how. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">

  <!-- An action or resource target is a sibling of the state, so it goes here. -->
  <xsl:template match="root">
    <xsl:copy>
      <xsl:apply-templates select="state[@type='navigational']"/>
    </xsl:copy>
  </xsl:template>

  <xsl:template match="state">
    <xsl:copy>
      <xsl:copy-of select="@*"/>
      <xsl:apply-templates select="portlet-mode | window-state | renderparameters | selection | locale"/>
    </xsl:copy>
  </xsl:template>

  <!-- These tell only how the visitor came to the page. -->
  <xsl:template match="mapping | param[@name='referer.url' or @name='referer.host']"/>

  <xsl:template match="*">
    <xsl:copy>
      <xsl:copy-of select="@*"/>
      <xsl:apply-templates/>
    </xsl:copy>
  </xsl:template>

</xsl:stylesheet>
