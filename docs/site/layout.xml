<doxygenlayout version="1.0">
  <navindex>
    <tab type="mainpage" visible="yes" title=""/>
    <tab type="pages" visible="yes" title=""/>
    <tab type="modules" visible="yes" title="Reference" intro="The headers, by language."/>
    <tab type="classlist" visible="yes" title="Classes and structs" intro="Of C, C++ and kernels."/>
  </navindex>

  <!-- A description comes first on its page, since it has the rules for what follows. -->
  <group>
    <detaileddescription title="About"/>
    <memberdecl><files title="Headers"/></memberdecl>
  </group>
  <file>
    <detaileddescription title="About"/>
    <sourcelink visible="yes"/>
    <memberdecl>
      <classes visible="yes" title="Classes and structs"/>
      <functions title=""/>
      <membergroups visible="yes"/>
      <typedefs title="Types"/>
      <enums title="Constants"/>
      <variables title=""/>
      <defines title=""/>
    </memberdecl>
    <memberdef>
      <functions title="Functions in detail"/>
      <typedefs title="Types in detail"/>
      <enums title="Constants in detail"/>
      <variables title="Variables in detail"/>
      <defines title="Macros in detail"/>
    </memberdef>
  </file>
  <class>
    <includes visible="yes"/>
    <inheritancegraph visible="yes"/>
    <detaileddescription title="About"/>
    <memberdecl>
      <nestedclasses visible="yes" title=""/>
      <publictypes title="Types"/>
      <publicstaticmethods title="Static functions"/>
      <publicmethods title="Functions"/>
      <membergroups visible="yes"/>
      <publicattributes title="Fields"/>
      <publicstaticattributes title="Constants"/>
      <friends title=""/>
    </memberdecl>
    <memberdef>
      <typedefs title="Types in detail"/>
      <enums title="Constants in detail"/>
      <constructors title="Constructors in detail"/>
      <functions title="Functions in detail"/>
      <related title="Friends in detail"/>
      <variables title="Fields in detail"/>
    </memberdef>
  </class>
</doxygenlayout>
